// The host's side of the kernels in cl/llg: their defines and their arguments.
#pragma once

#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/runtime/quirks.hpp>

namespace fieldkiln::llg {

/// What the step kernel sums over each system, in the order of physics.cl.
enum Sum : std::size_t { sum_x, sum_y, sum_z, sum_exchange, sum_uniaxial, sum_cubic, sum_cubic2, sum_count };

/// RING in step_gpu.cl. A fourth plane helps only where copies go on across barriers.
[[nodiscard]] inline std::size_t staged_planes(const runtime::DeviceInfo& device) {
    return runtime::quirks::has_async_copy(device) ? 4 : 3;
}

/// What step_gpu.cl needs to run without spilling.
[[nodiscard]] constexpr std::size_t registers_per_line(runtime::Precision precision) {
    return 16 * runtime::size_of(precision);
}

/// Mirrors Coefficients in physics.cl.
template <class Real>
struct Coefficients {
    using Triple = std::array<Real, 3>;
    Triple exchange;
    Triple bond_energy;
    std::array<Triple, 2> applied;
    Real alpha;
    Real noise;
    Real noise_bias;
    Real uniaxial;
    Triple easy_axis;
    std::array<Real, 2> cubic;
    std::array<Triple, 3> cubic_axes;
};

/// Formed in double and in units of angle per step, then rounded once.
template <class Real>
[[nodiscard]] Coefficients<Real> coefficients(const Model& model, const Layout& layout, const Step& step);

/// One system's sums in SI units.
template <class Real>
[[nodiscard]] Observation observation(const Model& model, std::span<const Real> sums, const Step& step);

[[nodiscard]] runtime::ProgramSource step_source(const Model& model, const Layout& layout,
                                                 const runtime::DeviceInfo& device, runtime::Precision precision);

}  // namespace fieldkiln::llg
