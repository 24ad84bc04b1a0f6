// [initial], as an expression of position.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/llg/initial_state.hpp>

#include "parameter_rules.hpp"
#include "read_case.hpp"

namespace fieldkiln::llg {

using namespace param;

namespace {

Vector direction(const io::Case& input, const std::string& key) {
    std::vector<double> values = input.numbers(key);
    if (const char* problem = apply_rules(easy_direction, values)) input.fail(key, problem);
    return {values[0], values[1], values[2]};
}

/// What a wall's defaults need of the first material, in the middle of the grid.
Model wall_model(const Magnet& magnet) {
    const Grid& grid = magnet.grid;
    const auto at_middle = [&](Parameter parameter) {
        expr::Evaluator evaluate(std::span(&magnet.regions[0].material[parameter], 1));
        return evaluate({grid.position(0, grid.cells[0] / 2), grid.position(1, grid.cells[1] / 2),
                         grid.position(2, grid.cells[2] / 2), 0})[0];
    };
    const auto unit = [&](Parameter first) {
        Vector v{at_middle(first), at_middle(first + 1), at_middle(first + 2)};
        return apply_rules(easy_direction, v) == nullptr ? v : coordinate_axes[0];
    };
    return {grid,
            {.stiffness = at_middle(stiffness),
             .uniaxial = at_middle(uniaxial),
             .easy_axis = unit(easy_direction),
             .cubic = at_middle(cubic),
             .cubic_axes = {unit(crystal_axes)}}};
}

Walls read_walls(const io::Case& input, const Model& model) {
    const auto key = [](const char* name) { return std::string("initial.domain_wall.") + name; };
    const Material& material = model.material;
    Walls walls{.axis = axis_index(input.choice(key("axis")))};
    const double extent = static_cast<double>(model.grid.cells[walls.axis]) * model.grid.cell_size[walls.axis];
    const bool periodic = model.grid.periodic[walls.axis];
    const double position = input.optional_number(key("position")).value_or(periodic ? extent / 4 : extent / 2);
    if (position < 0 || position > extent)
        input.fail(key("position"), fmt::format("must lie in the grid, from 0 to {:g} m", extent));
    // Round a periodic axis the walls repeat; the outer two cancel in direction and smooth the seam.
    walls.positions = {position};
    if (periodic)
        walls.positions.insert(walls.positions.end(), {position + extent / 2, position - extent / 2,
                                                       position + (position < extent / 2 ? 1 : -1) * extent});
    walls.width = input.optional_number(key("width")).value_or(material.wall_width());
    if (!std::isnormal(walls.width)) input.fail(key("width"), "missing; without both A and K it has no default");

    walls.domain = material.uniaxial != 0 ? material.easy_axis : material.cubic_axes[0];
    if (input.has(key("domain"))) walls.domain = direction(input, key("domain"));
    const Vector bloch = cross(walls.domain, coordinate_axes[walls.axis]);
    Vector centre = length(bloch) > 1e-4 ? scaled(bloch, 1 / length(bloch)) : coordinate_axes[(walls.axis + 1) % 3];
    if (input.has(key("centre"))) centre = direction(input, key("centre"));
    const auto exact = perpendicular(walls.domain, centre);
    if (!exact) input.fail(key("centre"), "the two directions must be at right angles");
    walls.centre = *exact;
    // Each wall turns m by half a turn, and an odd number of the repeats may lie below the first.
    const auto below = std::ranges::count_if(walls.positions, [&](double other) { return other < position; });
    if (below % 2 == 1)
        std::tie(walls.domain, walls.centre) = std::pair(scaled(walls.domain, -1), scaled(walls.centre, -1));
    return walls;
}

/// Gives each zero vector the value of a neighbour that is not zero, if it has one.
void spread_into_empty_cells(io::OvfField& file) {
    const std::vector<double> before = file.values;
    const auto is_empty = [](const double* m) { return m[0] == 0 && m[1] == 0 && m[2] == 0; };
    for (std::size_t axis = 0, stride = 1; axis < 3; stride *= file.grid.cells[axis++]) {
        for (std::size_t cell = 0; cell < before.size() / 3; ++cell) {
            if (cell / stride % file.grid.cells[axis] == 0) continue;
            for (const auto& [to, from] : {std::pair{cell, cell - stride}, {cell - stride, cell}}) {
                if (is_empty(&file.values[3 * to])) std::copy_n(&before[3 * from], 3, &file.values[3 * to]);
            }
        }
    }
}

/// With the grid's numbers of cells, the file is taken cell for cell. Otherwise each cell takes the one it lies in.
expr::Value read_file(const io::Case& input, Magnet& magnet, std::vector<std::string>& warnings) {
    const io::InputFile& file = input.file("initial.file");
    io::OvfField field;
    try {
        field = io::parse_ovf(file.bytes, file.given);
    } catch (const InputError& error) {
        input.fail("initial.file", error.what());
    }
    if (field.components != 3)
        input.fail("initial.file",
                   "holds a scalar, and m needs three components; a scalar can be a map in [constants]");
    const Grid& grid = magnet.grid;
    const std::string sizes = fmt::format("{} cells of {:g} m, and the grid {} of {:g} m",
                                          fmt::join(field.grid.cells, " x "), fmt::join(field.grid.spacing, " x "),
                                          fmt::join(grid.cells, " x "), fmt::join(grid.cell_size, " x "));
    bool same_size = true;
    for (std::size_t a = 0; a < 3; ++a) {
        const double spacing =
            grid.cell_size[a] * (static_cast<double>(grid.cells[a]) / static_cast<double>(field.grid.cells[a]));
        same_size = same_size && (field.grid.cells[a] == 1 || std::abs(field.grid.spacing[a] / spacing - 1) < 1e-3);
        field.grid.spacing[a] = spacing;
    }
    const bool same_cells = field.grid.cells == grid.cells;
    if (!same_size && !same_cells)
        input.fail("initial.file",
                   fmt::format("has {}; their numbers of cells or their whole sizes must agree", sizes));
    if (!same_size) warnings.push_back(fmt::format("initial.file has {}; it is taken cell for cell", sizes));
    // A curved edge falls differently on another grid.
    for (int reach = 0; reach < 3 && !same_cells; ++reach) spread_into_empty_cells(field);
    expr::Value m = io::to_expression(std::move(field));
    if (same_cells)
        magnet.mask = m.entries[0] * m.entries[0] + m.entries[1] * m.entries[1] + m.entries[2] * m.entries[2];
    return m;
}

}  // namespace

void choose_start(io::Case& input) {
    if (input.has("initial.m") || input.has("initial.file") || input.has("initial.domain_wall")) return;
    input.set_default("initial.m", "[1, 0, 0]");
    if (input.has("minimize")) input.set_default("minimize.nudge", "true");  // nobody asked for this symmetry
}

expr::Value read_initial(const io::Case& input, Magnet& magnet, std::vector<std::string>& warnings) {
    if (input.has("initial.file")) return read_file(input, magnet, warnings);
    return input.has("initial.m") ? input.expression("initial.m")
                                  : to_expression(read_walls(input, wall_model(magnet)));
}

}  // namespace fieldkiln::llg
