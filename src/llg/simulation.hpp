#pragma once

#include <fieldkiln/driver/module.hpp>

#include "problem.hpp"

namespace fieldkiln::llg {

/// `initial` holds one system's cells, or just one vector for a uniform state.
template <std::floating_point Real>
[[nodiscard]] std::unique_ptr<driver::Simulation> make_simulation(runtime::Device& device, const Problem& problem,
                                                                  std::span<const Real> initial);

}  // namespace fieldkiln::llg
