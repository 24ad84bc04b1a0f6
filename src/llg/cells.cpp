#include <fieldkiln/llg/cells.hpp>

#include <algorithm>

namespace fieldkiln::llg {

using namespace param;

bool Cells::depends_on_time(Parameter parameter) const {
    return parameter >= field && (magnet_.drives[parameter].uses() & expr::only(expr::Variable::t)) != 0;
}

bool Cells::depends_on_position(Parameter parameter) const {
    return values_[parameter].size() > 1 ||
           (depends_on_time(parameter) && (magnet_.drives[parameter].uses() & expr::position_variables) != 0);
}

bool Cells::uses(Parameter first, std::size_t width) const {
    for (std::size_t c = 0; c < width; ++c) {
        if (depends_on_time(first + c) || values_[first + c].size() > 1 || values_[first + c][0] != 0) return true;
    }
    return false;
}

bool Cells::is_thermal() const { return std::ranges::max(magnet_.temperatures) > 0; }

void Cells::for_each_material(const std::function<void(const Model&, std::size_t)>& visit, bool every) const {
    std::vector<const double*> varying;
    for (const auto& values : values_) {
        if (values.size() > 1) varying.push_back(values.data());
    }
    Model model{
        .grid = grid(), .gamma0 = magnet_.gamma0, .seed = magnet_.seed, .correct_step_bias = magnet_.correct_step_bias};
    const double edge = std::cbrt(grid().cell_volume());
    std::optional<std::size_t> last;
    for (std::size_t cell = 0; cell < grid().count() && (!last || every || !varying.empty()); ++cell) {
        const auto is_same = [&](const double* values) { return values[cell] == values[*last]; };
        if (!occupied(cell) || (last && !every && std::ranges::all_of(varying, is_same))) continue;
        last = cell;
        model.material = {
            at(saturation, cell),
            at(stiffness, cell),
            at(alpha, cell),
            at(uniaxial, cell),
            vector_at(easy_direction, cell),
            at(cubic, cell),
            at(cubic2, cell),
            {vector_at(crystal_axes, cell), vector_at(crystal_axes + 3, cell), vector_at(crystal_axes + 6, cell)},
            at(lattice_constant, cell)};
        model.temperatures[0] = magnet_.rescale_to_lattice ? edge / model.material.lattice_constant : 1;
        visit(model, cell);
    }
}

std::optional<Model> Cells::as_model() const {
    for (std::size_t p = 0; p < parameter_count; ++p) {
        if (depends_on_position(static_cast<Parameter>(p))) return std::nullopt;
    }
    // The three kinds of current are consecutive, as are the two kinds of DMI.
    if (magnet_.demag || holes_ || uses(dmi_interface, 2) || uses(zhang_li_current, 5) ||
        !magnet_.drives[temperature_scale].is(1))
        return std::nullopt;
    Model uniform;
    for_each_material([&](const Model& model, std::size_t) { uniform = model; });
    const double scale = is_thermal() ? uniform.hottest() : 0;
    uniform.temperatures = magnet_.temperatures;
    for (double& temperature : uniform.temperatures) temperature *= scale;
    return uniform;
}

}  // namespace fieldkiln::llg
