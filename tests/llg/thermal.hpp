#pragma once

#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/thermal_averages.hpp>

namespace fieldkiln::test {

/// Averages of a periodic cube with exchange alone, at kB T / J = `reduced_temperature` and the default step.
/// `duration` is in units of the damping time of one bond, and a tenth as much goes before it.
llg::ThermalResult heisenberg(std::size_t edge, double reduced_temperature, double alpha, std::size_t replicas,
                              double duration);

/// From the Monte Carlo table.
numerics::Estimate heisenberg_abs_m(std::size_t edge, double reduced_temperature);

}  // namespace fieldkiln::test
