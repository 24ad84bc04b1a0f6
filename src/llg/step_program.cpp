#include "step_program.hpp"

#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/noise.hpp>

#include "grid_source.hpp"

namespace fieldkiln::llg {
namespace {

template <class Real>
std::array<Real, 3> rounded(const Vector& v) {
    return {static_cast<Real>(v[0]), static_cast<Real>(v[1]), static_cast<Real>(v[2])};
}

}  // namespace

template <class Real>
Coefficients<Real> coefficients(const Model& model, const Layout& layout, const Step& step) {
    const Material& material = model.material;
    const double angle_per_field = model.precession_rate() * step.dt;
    const double angle_per_energy = angle_per_field * material.field_per_energy();
    const double dx = model.grid.cell_size[0];
    Vector bonds{};
    for (std::size_t a = 0; a < 3; ++a) {
        const double ratio = dx / model.grid.cell_size[layout.axes[a]];
        bonds[a] = ratio * ratio;
    }
    // A thermal field of variance 2 alpha kB T / (gamma0 mu0 Ms V dt) makes m diffuse at the model's rate.
    const double diffusion = model.diffusion_per_kelvin() * step.dt;
    const auto& axes = material.cubic_axes;
    return {
        .exchange = rounded<Real>(scaled(bonds, angle_per_energy * material.stiffness / (dx * dx))),
        .bond_energy = rounded<Real>(bonds),
        .applied = {rounded<Real>(scaled(step.field_start, angle_per_field)),
                    rounded<Real>(scaled(step.field_end, angle_per_field))},
        .alpha = static_cast<Real>(material.alpha),
        .noise = static_cast<Real>(std::sqrt(2 * diffusion / (1 + material.alpha * material.alpha))),
        .noise_bias = static_cast<Real>(model.bias_correction() * diffusion),
        .uniaxial = static_cast<Real>(angle_per_energy * material.uniaxial),
        .easy_axis = rounded<Real>(material.easy_axis),
        .cubic = {static_cast<Real>(angle_per_energy * material.cubic),
                  static_cast<Real>(angle_per_energy * material.cubic2)},
        .cubic_axes = {rounded<Real>(axes[0]), rounded<Real>(axes[1]), rounded<Real>(axes[2])},
    };
}

template <class Real>
Observation observation(const Model& model, std::span<const Real> sums, const Step& step) {
    const Vector moment{sums[sum_x], sums[sum_y], sums[sum_z]};
    const double weight = model.grid.weight();
    Observation seen{.m = {moment[0] / weight, moment[1] / weight, moment[2] / weight}};
    if (!step.with_energy) return seen;
    const Material& material = model.material;
    const double volume = model.grid.cell_volume();
    const double dx = model.grid.cell_size[0];
    seen.exchange = volume * material.stiffness / (dx * dx) * sums[sum_exchange] / 2;  // each bond came twice
    seen.uniaxial = volume * material.uniaxial * sums[sum_uniaxial];
    seen.cubic = volume * (material.cubic * sums[sum_cubic] + material.cubic2 * sums[sum_cubic2]);
    seen.zeeman = -volume * mu0 * material.saturation * dot(moment, step.field_start);
    return seen;
}

runtime::ProgramSource step_source(const Model& model, const Layout& layout, const runtime::DeviceInfo& device,
                                   runtime::Precision precision) {
    namespace shared = numerics::kernels;
    runtime::ProgramSource source = numerics::noise_source(device, layout.lanes);
    add_grid(source, model.grid, layout);
    add_spin(source, model.material.easy_axis, model.material.cubic_axes);
    source.files.insert(source.files.end(),
                        {shared::heun, shared::sums, shared::fault, shared::staging, kernels::physics, kernels::tile,
                         layout.group_size > 1 ? kernels::step_gpu : kernels::step_cpu});
    for (std::size_t a = 0; a < 3; ++a) source.define("TILE" + std::to_string(a), layout.tile[a]);
    // Damping drives small components towards zero, and denormal numbers are slow.
    source.flush_denormals = true;
    source.max_registers = registers_per_line(precision) * layout.lines;
    return source.define("GROUP", layout.group_size)
        .define("ASYNC_PTX", runtime::quirks::has_async_copy(device))
        .define("RING", staged_planes(device))
        .define("LINES", layout.lines)
        .define("UNIAXIAL", model.material.uniaxial != 0)
        .define("CUBIC", model.material.has_cubic())
        .define("THERMAL", model.hottest() > 0);
}

template Coefficients<float> coefficients(const Model&, const Layout&, const Step&);
template Coefficients<double> coefficients(const Model&, const Layout&, const Step&);
template Observation observation(const Model&, std::span<const float>, const Step&);
template Observation observation(const Model&, std::span<const double>, const Step&);

}  // namespace fieldkiln::llg
