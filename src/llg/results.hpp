#pragma once

#include <fieldkiln/driver/module.hpp>
#include <fieldkiln/llg/thermal_averages.hpp>

#include "setup.hpp"

namespace fieldkiln::llg {

/// One state's mean m, energies and topological charge.
[[nodiscard]] driver::Json state_json(std::span<const EnergyTerm> terms, const Observation& seen,
                                      std::optional<double> charge);

/// Where a loop crosses its axes, from m along `loop.axis` at the points so far.
[[nodiscard]] driver::Json loop_json(const Loop& loop, std::span<const double> m_along);

void add_thermal_results(driver::Json& results, const Setup& setup, const ThermalAverages& averages,
                         std::vector<std::string>& warnings);

}  // namespace fieldkiln::llg
