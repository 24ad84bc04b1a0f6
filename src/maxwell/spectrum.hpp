// How short the steps of an integrator must be. A pace is the inverse of the longest stable step, in 1/s.
#pragma once

#include <complex>

#include "patch.hpp"

namespace fieldkiln::maxwell {

/// For dy/dt = rate y, with any Runge-Kutta integrator.
[[nodiscard]] double pace_of(Integrator integrator, std::complex<double> rate);

struct FastestMode {
    double pace = 0;
    Index cell = 0;  ///< where it has the most energy
};

/// By Arnoldi iterations in the product that gives the energy.
[[nodiscard]] FastestMode fastest_mode(const Patch& patch, Integrator integrator, Exchange exchange,
                                       Eigen::Index iterations);

}  // namespace fieldkiln::maxwell
