#pragma once

#include <fieldkiln/driver/module.hpp>

#include "setup.hpp"

namespace fieldkiln::llg {

/// Sets `plan.dt`, from the case or by default, and adds the warnings that go with it. Refuses an unstable step.
void choose_step(const Setup& setup, io::Case& input, runtime::Precision precision, driver::Plan& plan);

}  // namespace fieldkiln::llg
