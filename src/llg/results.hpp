#pragma once

#include <fieldkiln/driver/module.hpp>
#include <fieldkiln/llg/thermal_averages.hpp>

#include "setup.hpp"

namespace fieldkiln::llg {

/// The summary's `results`, from the last state of each system and the time averages.
[[nodiscard]] driver::Json results_json(const Setup& setup, std::span<const Observation> last,
                                        const ThermalAverages& averages, std::vector<std::string>& warnings);

}  // namespace fieldkiln::llg
