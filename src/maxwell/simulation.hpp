#pragma once

#include <fieldkiln/driver/module.hpp>

#include "problem.hpp"

namespace fieldkiln::maxwell {

[[nodiscard]] std::unique_ptr<driver::Simulation> make_simulation(runtime::Device& device,
                                                                  std::shared_ptr<const Problem> problem,
                                                                  runtime::Precision precision);

}  // namespace fieldkiln::maxwell
