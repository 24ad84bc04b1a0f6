// The report's figures, from a run's files alone.
#include "figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>

#include "problem.hpp"

namespace fieldkiln::maxwell {
namespace {

using report::Figure;
using report::Plot;
using Figures = std::vector<Figure>;

constexpr std::size_t most_probes = 4;
constexpr std::size_t most_series = 16;
const report::Quantity frequency_axis{"f", "Hz"};

/// Adds a plot of the columns whose names start and end so, unless there are none.
void add_columns(Figures& all, Plot plot, const io::Table& table, const std::string& start, const std::string& end) {
    for (const std::string& name : table.names) {
        if (name.starts_with(start) && name.ends_with(end) && name != table.names[0] &&
            plot.series.size() < most_series)
            plot.series.push_back({name, table.columns[0], table[name]});
    }
    if (!plot.series.empty()) all.emplace_back(plot);
}

/// Each pair NAME.re, NAME.im becomes one column NAME.
io::Table of_complex(const io::Table& table, double (*function)(Complex)) {
    io::Table real{{table.names[0]}, {table.columns[0]}};
    for (std::size_t i = 1; i + 1 < table.names.size(); ++i) {
        if (!table.names[i].ends_with(".re")) continue;
        real.names.push_back(table.names[i].substr(0, table.names[i].size() - 3));
        std::vector<double>& column = real.columns.emplace_back();
        for (std::size_t row = 0; row < table.columns[i].size(); ++row)
            column.push_back(function({table.columns[i][row], table.columns[i + 1][row]}));
    }
    return real;
}

std::vector<std::string> probes_of(const io::Case& input) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(input.count("probe"), most_probes); ++i)
        names.push_back(input.choice(fmt::format("probe.{}.name", i)));
    return names;
}

/// For a table of signals, or of their spectra.
void add_monitors(Figures& all, const io::Case& input, const io::Table& table, const report::Quantity& x,
                  const std::string& title) {
    for (const std::string& probe : probes_of(input))
        add_columns(all, {fmt::format("{} at {}", title, probe), x, {"E", "V/m"}}, table, probe + ".E", "");
    add_columns(all, {title + " at the ports", x, {"V", "V"}}, table, "port", ".V");
}

/// The size of the transform of E at a probe, under a Hann window from `from` on.
void add_spectrum(Figures& all, const io::Table& table, const std::string& probe, double from,
                  std::optional<Band> band) {
    constexpr int points = 500;
    const std::vector<double>& t = table["t"];
    const auto first = static_cast<std::size_t>(std::ranges::lower_bound(t, from) - t.begin());
    if (t.size() < first + 16) return;
    const double nyquist = 0.5 / (t[first + 1] - t[first]);
    if (band && band->high > nyquist) return;
    const auto [low, high] = band.value_or(Band{0, nyquist / 4});
    const std::array fields{table[probe + ".Ex"], table[probe + ".Ey"], table[probe + ".Ez"]};
    std::vector<double> weights(t.size());
    for (std::size_t i = first; i + 1 < t.size(); ++i) {
        // The whole of a signal starts from rest, so only its end is faded.
        const double part = (t[i] - t[first]) / (t.back() - t[first]);
        weights[i] =
            std::pow(std::sin(std::numbers::pi * (band ? part : std::max(2 * part - 1, 0.5))), 2) * (t[i + 1] - t[i]);
    }
    report::Series series;
    for (int k = 0; k <= points; ++k) {
        const double frequency = std::lerp(low, high, 1.0 * k / points);
        std::array<Complex, 3> sums{};
        for (std::size_t i = first; i < t.size(); ++i) {
            const Complex factor = std::polar(weights[i], 2 * std::numbers::pi * frequency * t[i]);
            for (std::size_t c = 0; c < 3; ++c) sums[c] += factor * fields[c][i];
        }
        series.x.push_back(frequency);
        series.y.push_back(std::hypot(std::abs(sums[0]), std::abs(sums[1]), std::abs(sums[2])));
    }
    all.emplace_back(Plot{"Spectrum of the signal at " + probe, frequency_axis, {"|E|", "V s/m"}, {series}});
}

void add_resonances(Figures& all, const driver::RunFolder& run, const io::Table& signals) {
    const std::vector<double> band = run.input.numbers("resonances.band");
    report::Series stems{"", {band[0]}, {0}};
    for (const driver::Json& mode : run.results.at("resonances")) {
        stems.x.insert(stems.x.end(), 3, mode.at("frequency").get<double>());
        stems.y.insert(stems.y.end(), {0, mode.at("amplitude").get<double>(), 0});
    }
    stems.x.push_back(band[1]);
    stems.y.push_back(0);
    all.emplace_back(Plot{"Resonances", frequency_axis, {"amplitude", "V/m"}, {stems}});
    add_spectrum(all, signals, run.input.choice("resonances.probe"), run.input.number("resonances.from"),
                 Band{band[0], band[1]});
}

void add_s_parameters(Figures& all, const io::Table& table) {
    const io::Table sizes = of_complex(table, [](Complex s) { return 20 * std::log10(std::abs(s)); });
    const io::Table phases = of_complex(table, [](Complex s) { return std::arg(s) * 180 / std::numbers::pi; });
    add_columns(all, {"S-parameters", frequency_axis, {"|S|", "dB"}}, sizes, "S", "");
    add_columns(all, {"Phases of the S-parameters", frequency_axis, {"arg S", "degrees"}}, phases, "S", "");
}

/// At the middle frequency, along whichever angle has more values.
void add_pattern(Figures& all, const io::Table& table) {
    const std::vector<double>& frequencies = table["frequency"];
    if (frequencies.empty()) return;
    const double frequency = frequencies[frequencies.size() / 2];
    const std::array<std::string, 2> angles{"theta", "phi"};
    std::array<std::map<double, report::Series>, 2> cuts;  // along each angle, by the value of the other
    for (std::size_t row = 0; row < frequencies.size(); ++row) {
        for (std::size_t a = 0; a < 2 && frequencies[row] == frequency; ++a) {
            const double other = table[angles[1 - a]][row];
            report::Series& cut =
                cuts[a]
                    .try_emplace(other, report::Series{fmt::format("{} = {:g}", angles[1 - a], other)})
                    .first->second;
            cut.x.push_back(table[angles[a]][row]);
            cut.y.push_back(table.columns.back()[row]);
        }
    }
    const std::size_t along = cuts[0].size() <= cuts[1].size() ? 0 : 1;
    const bool radar = table.names.back() != "directivity";
    Plot plot{fmt::format("Far field at {:.4g} Hz", frequency),
              {angles[along], "degrees"},
              {radar ? "radar cross-section" : "directivity", radar ? "m\u00b2" : ""}};
    for (const auto& cut : cuts[along]) {
        if (plot.series.size() < most_series) plot.series.push_back(cut.second);
    }
    all.emplace_back(plot);
}

/// The size that a hundredth of the values exceed, so that a point source does not set the scale.
double scale_of(const io::ImageSlice& slice) {
    std::vector<double> sizes{0};
    for (const Point& e : slice.vectors) {
        if (!std::isnan(e[0])) sizes.push_back(std::max({std::abs(e[0]), std::abs(e[1]), std::abs(e[2])}));
    }
    const auto high = sizes.begin() + 99 * std::ssize(sizes) / 100;
    std::ranges::nth_element(sizes, high);
    return *high;
}

/// The components of E that show, in the strongest of up to 32 snapshots.
void add_pictures(Figures& all, const driver::RunFolder& run) {
    io::ImageSlice slice;
    double time = 0;
    double scale = 0;
    for (std::size_t i = 0; i < run.snapshots.size(); i += 1 + run.snapshots.size() / 32) {
        const io::Snapshot& snapshot = run.snapshots[run.snapshots.size() - 1 - i];
        const auto file = (run.path / snapshot.file).replace_extension(slice_ending);
        if (!std::filesystem::exists(file)) continue;
        io::ImageSlice candidate = io::read_slice(file, "E", 200);
        if (scale_of(candidate) <= scale) continue;
        scale = scale_of(slice = std::move(candidate));
        time = snapshot.time;
    }
    for (std::size_t c = 0; c < 3 && scale > 0; ++c) {
        const auto [across, up] = slice.axes;
        const double place = std::abs(slice.position) < 1e-9 * slice.extent[0] ? 0 : slice.position;
        report::Picture picture{fmt::format("E{} / {:.2g} V/m at {} = {:.3g} m, t = {:.3g} s", axis_names[c], scale,
                                            axis_names[3 - across - up], place, time),
                                {{{axis_names[across], "m"}, {axis_names[up], "m"}}},
                                slice.extent,
                                slice.size,
                                {},
                                slice.origin};
        for (const Point& e : slice.vectors) picture.values.push_back(e[c] / scale);
        if (std::ranges::count_if(picture.values, [](double value) { return std::abs(value) > 0.05; }) >
            std::ssize(picture.values) / 200)
            all.emplace_back(picture);
    }
}

}  // namespace

std::vector<Figure> figures(const driver::RunFolder& run) {
    const auto read = [&](const char* section, const char* file) {
        const bool written = run.input.has(section) && std::filesystem::exists(run.path / file);
        return written ? std::optional(io::read_table(run.path / file)) : std::nullopt;
    };
    Figures all;
    const io::Table signals = io::read_table(run.path / table_file, 20'000);
    if (run.results.contains("resonances")) add_resonances(all, run, signals);
    if (const auto table = read("s_parameters", s_parameters_file)) add_s_parameters(all, *table);
    if (const auto table = read("far_field", cross_sections_file))
        add_columns(all, {"Cross-sections", frequency_axis, {"area", "m\u00b2"}}, *table, "", "");
    if (const auto table = read("far_field", far_field_file)) add_pattern(all, *table);
    if (const auto table = read("fourier", spectra_file)) {
        add_monitors(all, run.input, of_complex(*table, [](Complex value) { return std::abs(value); }), frequency_axis,
                     "Amplitude");
        add_columns(all, {"Mean power", frequency_axis, {"P", "W"}}, *table, "", ".power");
    } else if (!run.input.has("resonances")) {
        for (const std::string& probe : probes_of(run.input)) add_spectrum(all, signals, probe, 0, std::nullopt);
    }
    const report::Quantity time{"t", "s"};
    const io::Table thinned = io::read_table(run.path / table_file, 4000);
    add_monitors(all, run.input, thinned, time, "Signal");
    add_columns(all, {"Power", time, {"P", "W"}}, thinned, "", ".power");
    all.emplace_back(Plot{"Energy", time, {"W", "J"}, {{"", thinned["t"], thinned["energy"]}}});
    add_pictures(all, run);
    return all;
}

}  // namespace fieldkiln::maxwell
