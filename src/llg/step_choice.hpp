#pragma once

#include <fieldkiln/driver/module.hpp>

#include "problem.hpp"

namespace fieldkiln::llg {

/// Sets `plan.dt` and, for adaptive steps, `problem.control`: from the case, or by default. Adds the warnings that go
/// with them, and refuses an unstable step.
void choose_step(Problem& problem, io::Case& input, runtime::Precision precision, driver::Plan& plan);

}  // namespace fieldkiln::llg
