#pragma once

#include <fieldkiln/driver/module.hpp>

#include "setup.hpp"

namespace fieldkiln::llg {

/// table.csv, then one profile for each of `setup.profile_axes`, in the order that the simulation fills them.
[[nodiscard]] std::vector<driver::TablePlan> table_plans(const Setup& setup, const io::Case& input);

/// `initial` holds one system's cells, or just one vector for a uniform state.
template <std::floating_point Real>
[[nodiscard]] std::unique_ptr<driver::Simulation> make_simulation(runtime::Device& device, const Setup& setup,
                                                                  std::span<const Real> initial);

}  // namespace fieldkiln::llg
