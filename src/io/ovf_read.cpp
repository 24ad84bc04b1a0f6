// What the header and the numbers of an OVF file mean.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/io/ovf.hpp>

#include "ovf_source.hpp"

namespace fieldkiln::io {
namespace {

/// In cells. It allows for positions in single precision or with six digits.
constexpr double position_slack = 0.05;

std::string along(std::size_t axis, const std::string& key) { return "xyz"[axis] + key; }

double units_per_metre(const OvfSource& source) {
    static const std::map<std::string, double> units{
        {"m", 1},    {"meter", 1},     {"meters", 1},    {"metre", 1}, {"metres", 1},      {"cm", 1e2}, {"mm", 1e3},
        {"um", 1e6}, {"\u00b5m", 1e6}, {"\u03bcm", 1e6}, {"nm", 1e9},  {"angstrom", 1e10}, {"pm", 1e12}};
    const auto found = units.find(source.word("meshunit"));
    if (found == units.end()) source.unexpected("meshunit", "m, cm, mm, um, nm, angstrom or pm");
    return found->second;
}

OvfField read_rectangular(OvfSource& source, std::size_t components) {
    OvfField field{.components = components};
    auto expected = static_cast<double>(components);
    for (std::size_t a = 0; a < 3; ++a) {
        field.grid.cells[a] = source.count(along(a, "nodes"));
        field.grid.spacing[a] = source.positive(along(a, "stepsize"));
        expected *= static_cast<double>(field.grid.cells[a]);
    }
    field.values = source.read_data(expected);
    return field;
}

/// The grid that fills the box of a point list. Each row of `width` numbers is x, y, z and a value.
ImageGrid grid_of_points(const OvfSource& source, const std::vector<double>& rows, std::size_t width) {
    // Empty cells take memory but no room in the file, so their number needs a limit.
    const std::size_t points = rows.size() / width;
    double room = std::max(1e6, 100 * static_cast<double>(points));
    ImageGrid grid;
    for (std::size_t a = 0; a < 3; ++a) {
        const double low = source.number(along(a, "min"));
        const double high = source.number(along(a, "max"));
        if (high <= low) source.unexpected(along(a, "max"), "more than " + along(a, "min"));
        double step = high - low;
        if (source.has(along(a, "stepsize"))) {
            step = source.positive(along(a, "stepsize"));
        } else {
            // The point nearest to a wall is taken to be half a cell from it.
            for (std::size_t i = a; i < rows.size(); i += width)
                step = std::min(step, 2 * std::min(rows[i] - low, high - rows[i]));
        }
        const double cells = std::round((high - low) / step);
        const bool filled = cells >= 1 && std::abs((high - low) / step - cells) <= position_slack;
        if (!filled)
            source.fail(fmt::format("cells of {} do not fill the box from {} to {} in {}", step, low, high, "xyz"[a]));
        room /= cells;
        if (room < 1) source.fail(fmt::format("{} points fill less than 1% of a grid of over 1e6 cells", points));
        grid.cells[a] = static_cast<std::size_t>(cells);
        grid.spacing[a] = source.has(along(a, "stepsize")) ? step : (high - low) / cells;
    }
    return grid;
}

OvfField read_irregular(OvfSource& source, std::size_t components) {
    const std::size_t width = 3 + components;
    const std::vector<double> rows = source.read_data(static_cast<double>(source.count("pointcount") * width));
    const ImageGrid grid = grid_of_points(source, rows, width);
    const std::array low{source.number("xmin"), source.number("ymin"), source.number("zmin")};

    std::vector<bool> taken(grid.cells[0] * grid.cells[1] * grid.cells[2]);
    OvfField field{grid, components, std::vector<double>(taken.size() * components)};
    for (std::size_t point = 0; point < rows.size() / width; ++point) {
        const std::span row(&rows[point * width], width);
        const auto refuse = [&](const std::string& problem) {
            source.fail(fmt::format("point {} at ({}) {}", point + 1, fmt::join(row.first(3), ", "), problem));
        };
        std::size_t cell = 0;
        for (const std::size_t a : {2, 1, 0}) {
            const double exact = (row[a] - low[a]) / grid.spacing[a] - 0.5;
            const double index = std::round(exact);
            if (index < 0 || index >= static_cast<double>(grid.cells[a])) refuse("lies outside the box");
            if (std::abs(exact - index) > position_slack)
                refuse(fmt::format("is no centre of a cell of {}; the points must lie on a grid",
                                   fmt::join(grid.spacing, " x ")));
            cell = cell * grid.cells[a] + static_cast<std::size_t>(index);
        }
        if (taken[cell]) refuse("is given twice");
        taken[cell] = true;
        std::ranges::copy(row.last(components), &field.values[cell * components]);
    }
    return field;
}

}  // namespace

OvfField parse_ovf(std::string_view bytes, const std::string& name) {
    OvfSource source(bytes, name);
    if (source.has("segmentcount") && source.count("segmentcount") != 1)
        source.unexpected("segmentcount", "1; save each segment in its own file");
    const std::size_t components = source.has("valuedim") ? source.count("valuedim") : 3;
    if (components != 1 && components != 3) source.unexpected("valuedim", "1 or 3");
    const std::string mesh = source.word("meshtype");
    if (mesh != "rectangular" && mesh != "irregular") source.unexpected("meshtype", "rectangular or irregular");
    const double per_metre = units_per_metre(source);
    const double multiplier = source.has("valuemultiplier") ? source.number("valuemultiplier") : 1;

    OvfField field = mesh == "rectangular" ? read_rectangular(source, components) : read_irregular(source, components);
    for (double& spacing : field.grid.spacing) spacing /= per_metre;
    for (double& value : field.values) {
        value *= multiplier;
        if (!std::isfinite(value)) source.unexpected("valuemultiplier", "a number that keeps the values finite");
    }
    return field;
}

}  // namespace fieldkiln::io
