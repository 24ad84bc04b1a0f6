// How Cells gets its values from a Magnet's expressions, and checks them.
#include <fieldkiln/llg/cells.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/runtime/parallel.hpp>
#include <ranges>

#include "parameter_rules.hpp"

namespace fieldkiln::llg {

using namespace param;

namespace {

using expr::Evaluator;
using expr::Scalar;

/// Calls `visit(evaluators, cell, centre)` for every cell, on all cores, with an evaluator for each expression.
template <class Visit>
void for_each_centre(const Grid& grid, const std::vector<Scalar>& expressions, Visit visit) {
    runtime::parallel_for(grid.cells[1] * grid.cells[2], [&](std::size_t begin, std::size_t end) {
        std::vector<Evaluator> evaluators;
        evaluators.reserve(expressions.size());
        for (const Scalar& expression : expressions) evaluators.emplace_back(std::span(&expression, 1));
        for (std::size_t cell = begin * grid.cells[0]; cell < end * grid.cells[0]; cell += grid.cells[0]) {
            auto [x, y, z] = grid.centre(cell);
            for (std::size_t i = 0; i < grid.cells[0]; ++i)
                visit(evaluators, cell + i, expr::Point{grid.position(0, i), y, z, 0});
        }
    });
}

void collapse_if_uniform(std::vector<double>& values) {
    if (std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end()) values = std::vector{values.front()};
}

}  // namespace

Cells::Cells(Magnet magnet) : magnet_(std::move(magnet)) {
    validate(Model{grid(), {.saturation = 1}, magnet_.gamma0, magnet_.temperatures});
    assign_regions();
    sample_parameter(saturation);
    leave_out_empty_cells();
    for (std::size_t p = saturation + 1; p < parameter_count; ++p) sample_parameter(static_cast<Parameter>(p));
    for (const ParameterName& name : parameter_names()) settle(name);
    derive_parameters();
}

const Scalar& Cells::expression(Parameter parameter, std::size_t region) const {
    return parameter < field ? magnet_.regions[region].material[parameter] : magnet_.drives[parameter];
}

void Cells::fail(std::size_t cell, std::size_t region, std::optional<Parameter> parameter,
                 const std::string& problem) const {
    const auto [x, y, z] = grid().centre(cell);
    const bool everywhere = parameter && values_[*parameter].size() == 1;
    throw ParameterError(everywhere ? problem : fmt::format("{}, at x = {:g}, y = {:g}, z = {:g} m", problem, x, y, z),
                         region, parameter);
}

void Cells::assign_regions() {
    std::vector<Scalar> shapes;
    shapes.reserve(magnet_.regions.size());
    for (const Region& region : magnet_.regions) shapes.push_back(region.where);
    const auto region_at = [&](auto&& is_inside) {
        for (std::size_t region = shapes.size(); region-- > 0;) {
            if (is_inside(region)) return static_cast<std::uint32_t>(region);
        }
        return no_region;
    };
    if (std::ranges::all_of(shapes, [](const Scalar& where) { return where.uses() == 0; })) {
        regions_ = {region_at([&](std::size_t region) { return !shapes[region].is(0); })};
        return;
    }
    regions_.resize(grid().count());
    for_each_centre(grid(), shapes, [&](std::span<Evaluator> where, std::size_t cell, const expr::Point& centre) {
        regions_[cell] = region_at([&](std::size_t region) {
            const double inside = where[region](centre)[0];
            if (std::isnan(inside)) fail(cell, region, std::nullopt, "is not a number");
            return inside != 0;
        });
    });
}

void Cells::sample_parameter(Parameter parameter) {
    std::vector<Scalar> expressions(parameter < field ? magnet_.regions.size() : 1);
    for (auto&& [region, each] : std::views::enumerate(expressions)) each = expression(parameter, region);
    std::vector<double>& values = values_[parameter];
    values = {0};
    if (expressions.empty() || depends_on_time(parameter)) return;
    values[0] = expressions[0].number();
    if (std::ranges::all_of(expressions, [&](const Scalar& each) { return each.is(values[0]); })) return;
    values.resize(grid().count());
    for_each_centre(grid(), expressions,
                    [&](std::span<Evaluator> of_region, std::size_t cell, const expr::Point& centre) {
                        if (region_of(cell) != no_region)
                            values[cell] = of_region[parameter < field ? region_of(cell) : 0](centre)[0];
                    });
}

void Cells::leave_out_empty_cells() {
    const std::vector<double> mask = magnet_.mask.is(1) ? std::vector<double>{} : sample(magnet_.mask);
    if (values_[saturation].size() > 1 || !mask.empty()) regions_.resize(grid().count(), regions_[0]);
    region_sizes_.resize(magnet_.regions.size());
    for (std::size_t cell = 0; cell < regions_.size(); ++cell) {
        if (at(saturation, cell) == 0) regions_[cell] = no_region;
        if (regions_[cell] != no_region && !mask.empty() && mask[cell] == 0) {
            regions_[cell] = no_region;
            ++masked_;
        }
        holes_ = holes_ || regions_[cell] == no_region;
        if (regions_[cell] != no_region) region_sizes_[regions_[cell]] += grid().count() / regions_.size();
    }
    if (std::ranges::all_of(region_sizes_, [](std::size_t size) { return size == 0; })) {
        throw InputError(
            "no cell is magnetic; `where` is evaluated at the cell centres, in metres from the grid's lowest corner");
    }
}

/// Checks a parameter where it matters, and elsewhere gives it the value of the first cell where it does.
void Cells::settle(const ParameterName& name) {
    const auto matters = [&](std::size_t cell) {
        return occupied(cell) && (name.first != easy_direction || at(uniaxial, cell) != 0) &&
               (name.first != crystal_axes || at(cubic, cell) != 0 || at(cubic2, cell) != 0);
    };
    const std::span components(&values_[name.first], name.width);
    const bool uniform = std::ranges::all_of(components, [](const auto& values) { return values.size() == 1; });
    const std::size_t count = uniform ? 1 : grid().count();
    std::size_t first = 0;
    while (!uniform && first < count && !matters(first)) ++first;
    std::array<double, 9> buffer{};
    const std::span here(buffer.data(), name.width);
    for (auto& values : components) values.resize(count, values[0]);
    for (std::size_t cell = first; cell < count; ++cell) {
        if (!uniform && !matters(cell)) continue;
        for (std::size_t c = 0; c < name.width; ++c) here[c] = components[c][cell];
        if (const char* problem = apply_rules(name.first, here))
            fail(cell, uniform ? 0 : region_of(cell), name.first, problem);
        for (std::size_t c = 0; c < name.width; ++c) components[c][cell] = here[c];
    }
    for (auto& values : components) {
        for (std::size_t cell = 0; cell < count && !uniform; ++cell) {
            if (!matters(cell)) values[cell] = first < count ? values[first] : 0;
        }
        collapse_if_uniform(values);
    }
}

void Cells::derive_parameters() {
    const std::size_t count = grid().count();
    std::vector<bool> layers(grid().cells[2], !holes_);
    total_weight_ = holes_ || depends_on_position(saturation) ? 0 : static_cast<double>(count);
    for (std::size_t cell = 0; cell < count && (holes_ || depends_on_position(saturation)); ++cell) {
        total_weight_ += weight(cell);
        if (occupied(cell)) layers[cell / (count / layers.size())] = true;
    }
    layers_ = static_cast<std::size_t>(std::ranges::count(layers, true));
    for (const Parameter thickness : {slonczewski_thickness, spin_orbit_thickness}) {
        std::ranges::replace(values_[thickness], 0.0, static_cast<double>(layers_) * grid().cell_size[2]);
    }
    if (!is_thermal()) return;

    bool damped = false;
    const bool varies = depends_on_position(saturation) || depends_on_position(alpha) ||
                        depends_on_position(lattice_constant) || depends_on_position(stiffness);
    for_each_material(
        [&](const Model& model, std::size_t cell) {
            if (magnet_.rescale_to_lattice && model.material.lattice_constant == 0)
                fail(cell, region_of(cell), lattice_constant,
                     "missing; thermal.rescale_to_lattice needs it, or a preset");
            damped = damped || model.material.alpha > 0;
            const double diffusion = model.diffusion_per_kelvin() * model.hottest();
            for (const auto& [parameter, value] :
                 {std::pair{noise, std::sqrt(2 * diffusion / (model.gamma0 * model.precession_rate()))},
                  {noise_bias, model.bias_correction() * diffusion}}) {
                // The first magnetic cell's value also goes to the empty ones.
                if (values_[parameter].size() == 1) values_[parameter].assign(varies ? count : 1, value);
                values_[parameter][varies ? cell : 0] = value;
            }
        },
        varies);
    if (!damped) fail(0, 0, alpha, "must be positive above 0 K: without damping the temperature has no effect");
    collapse_if_uniform(values_[noise]);
    collapse_if_uniform(values_[noise_bias]);
}

std::vector<double> Cells::sample(const Scalar& expression) const {
    std::vector<double> values(grid().count());
    for_each_centre(grid(), {expression},
                    [&](std::span<Evaluator> evaluate, std::size_t cell, const expr::Point& centre) {
                        values[cell] = evaluate[0](centre)[0];
                    });
    return values;
}

}  // namespace fieldkiln::llg
