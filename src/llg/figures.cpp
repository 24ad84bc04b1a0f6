#include "figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "setup.hpp"

namespace fieldkiln::llg {
namespace {

using driver::Json;
using report::Figure;
using report::Plot;

std::string component_name(std::size_t c) { return fmt::format("m{}", axis_names[c]); }

std::string occasion(const Setup& setup, std::size_t system, double t) {
    if (!setup.scheme) return setup.loop ? fmt::format("at point {}", t) : "at the minimum";
    return fmt::format("at t = {:.4g} s{}", t, setup.systems() > 1 ? ", " + setup.label(system) : "");
}

/// At most `most` of the indices below `count`, evenly spread, with the first and the last.
std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
    const std::size_t shown = std::min(count, most);
    std::vector<std::size_t> indices(shown);
    for (std::size_t i = 1; i < shown; ++i) indices[i] = i * (count - 1) / (shown - 1);
    return indices;
}

void add_thermal(std::vector<Figure>& all, const Json& results) {
    if (!results.contains("thermal") || results.at("thermal").size() < 2) return;
    const auto number = [](const Json& value) { return value.is_number() ? value.get<double>() : std::nan(""); };
    std::vector<Json> records = results.at("thermal");
    std::ranges::sort(records, {}, [&](const Json& record) { return number(record.at("temperature")); });
    const double curie = number(results.at("curie_temperature"));
    const auto add = [&](const std::string& name, const std::string& title, const report::Quantity& quantity) {
        report::Series series;
        for (const Json& record : records) {
            series.x.push_back(number(record.at("temperature")));
            series.y.push_back(number(record.at(name)));
            series.error.push_back(number(record.at(name + "_error")));
        }
        all.emplace_back(
            Plot{title, {"T", "K"}, quantity, {series}, std::isnan(curie) ? std::nullopt : std::optional(curie)});
    };
    const std::string peak = std::isnan(curie) ? ""
                                               : fmt::format(": peak at {:.0f} \u00b1 {:.0f} K", curie,
                                                             number(results.at("curie_temperature_error")));
    add("abs_m", "Magnetisation against temperature", {"\u27e8|m|\u27e9", ""});
    add("susceptibility", "Susceptibility" + peak, {"d\u27e8|m|\u27e9/dH", "m/A"});
    add("binder", "Binder cumulant", {"U", ""});
}

void add_traces(std::vector<Figure>& all, const Setup& setup, const std::filesystem::path& folder) {
    const std::size_t systems = setup.systems();
    const io::Table table =
        io::read_table(folder / table_file, std::clamp<std::size_t>(400'000 / systems, 8, systems == 1 ? 4000 : 800));
    const auto& t = table["t"];
    if (systems > 1) {
        Plot plot{"Length of the mean magnetisation", {"t", "s"}, {"|m|", ""}, {}, setup.average_from};
        if (t.empty() || t.back() < setup.average_from) plot.marked_x.reset();
        for (const std::size_t system : spread(systems, 16)) {
            const auto column = [&](std::size_t c) -> const auto& {
                return table[setup.prefix(system) + component_name(c)];
            };
            const std::array m{column(0), column(1), column(2)};
            auto& series = plot.series.emplace_back(report::Series{setup.label(system), t});
            for (std::size_t i = 0; i < t.size(); ++i) series.y.push_back(length({m[0][i], m[1][i], m[2][i]}));
        }
        all.emplace_back(plot);
        return;
    }
    Plot moments{"Mean magnetisation", {"t", "s"}, {"m", ""}};
    for (std::size_t c = 0; c < 3; ++c) moments.series.push_back({component_name(c), t, table[component_name(c)]});
    Plot energies{"Energy", {"t", "s"}, {"E", "J"}, {{"total", t, table["E_total"]}}};
    for (const std::string& name : table.names) {
        if (name.starts_with("E_") && name != "E_total") energies.series.push_back({name.substr(2), t, table[name]});
    }
    all.insert(all.end(), {moments, energies});
    if (setup.charge_column)
        all.emplace_back(Plot{"Topological charge", {"t", "s"}, {"Q", ""}, {{"", t, table["topological_charge"]}}});
}

void add_loop(std::vector<Figure>& all, const Loop& loop, const std::filesystem::path& folder) {
    const io::Table table = io::read_table(folder / table_file, 4000);
    const auto along_axis = [&](const char* quantity) {
        std::vector<double> values(table["t"].size());
        for (std::size_t c = 0; c < 3; ++c) {
            const auto& column = table[fmt::format("{}{}", quantity, axis_names[c])];
            for (std::size_t i = 0; i < values.size(); ++i) values[i] += loop.axis[c] * column[i];
        }
        return values;
    };
    const report::Quantity field{fmt::format("B along ({:.3g})", fmt::join(loop.axis, ", ")), "T"};
    const std::vector<double> b = along_axis("B");
    Plot components{"Components of the mean magnetisation", field, {"m", ""}};
    for (std::size_t c = 0; c < 3; ++c) components.series.push_back({component_name(c), b, table[component_name(c)]});
    all.insert(all.end(),
               {Plot{"Hysteresis loop", field, {"m along B", ""}, {{"", b, along_axis("m")}}, 0.0}, components});
}

void add_profile(std::vector<Figure>& all, const Setup& setup, const std::filesystem::path& folder, std::size_t axis) {
    const std::string name(axis_names[axis]);
    const std::size_t positions = setup.magnet.grid.cells[axis];
    const io::Table table = io::read_table(folder / profile_file(axis), 1, positions);
    if (table["t"].empty()) return;
    const auto last_profile = [&](const std::vector<double>& column) {
        std::vector<double> values;
        for (const std::size_t i : spread(positions, 2000)) values.push_back(column[column.size() - positions + i]);
        return values;
    };
    for (const std::size_t system : spread(setup.systems(), 2)) {
        Plot plot{setup.loop ? "Profile at the last point" : "Profile " + occasion(setup, system, table["t"].back()),
                  {name, "m"},
                  {"m", ""}};
        for (std::size_t c = 0; c < 3; ++c) {
            plot.series.push_back({component_name(c), last_profile(table[name]),
                                   last_profile(table[setup.prefix(system) + component_name(c)])});
        }
        all.emplace_back(plot);
    }
}

/// The direction of m in a few systems, and every component of a single one.
void add_pictures(std::vector<Figure>& all, const Setup& setup, const std::filesystem::path& folder,
                  const io::Snapshot& snapshot) {
    for (const std::size_t system : spread(setup.systems(), 4)) {
        const io::ImageSlice slice = io::read_slice(folder / snapshot.file, setup.prefix(system) + 'm', 200);
        const std::array order{slice.axes[0], slice.axes[1], 3 - slice.axes[0] - slice.axes[1]};
        const std::string where = fmt::format("in the plane {} = {:.4g} nm, {}", axis_names[order[2]],
                                              1e9 * slice.position, occasion(setup, system, snapshot.time));
        const auto along = [&](std::size_t a) { return report::Quantity{std::string(axis_names[order[a]]), "m"}; };
        report::DirectionPicture wheel{
            "m " + where, {along(0), along(1)},
            slice.extent, slice.size,
            {},           {component_name(order[0]), component_name(order[1]), component_name(order[2])}};
        for (const Vector& m : slice.vectors) wheel.vectors.push_back({m[order[0]], m[order[1]], m[order[2]]});
        all.emplace_back(wheel);
        for (std::size_t c = 0; c < 3 && setup.systems() == 1; ++c) {
            report::Picture picture{component_name(c) + ' ' + where, wheel.axes, slice.extent, slice.size};
            for (const Vector& m : slice.vectors) picture.values.push_back(m[c]);
            all.emplace_back(picture);
        }
    }
}

}  // namespace

std::vector<Figure> figures(const driver::RunFolder& run) {
    const Setup setup = read_setup(run.input);
    std::vector<Figure> all;
    add_thermal(all, run.results);
    if (setup.scheme) add_traces(all, setup, run.path);
    if (setup.loop) add_loop(all, *setup.loop, run.path);
    for (const std::size_t axis : setup.profile_axes) add_profile(all, setup, run.path, axis);
    if (!run.snapshots.empty()) add_pictures(all, setup, run.path, run.snapshots.back());
    return all;
}

}  // namespace fieldkiln::llg
