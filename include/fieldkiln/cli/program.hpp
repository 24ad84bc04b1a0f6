#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::cli {

/// The modules that ship with Fieldkiln.
[[nodiscard]] driver::Modules built_in_modules();

/// The whole command line, without the program's name. Returns the exit status: 0 done, 1 the run failed, 2 bad input,
/// 128 + signal interrupted.
[[nodiscard]] int run_program(const driver::Modules& modules, const std::vector<std::string>& arguments);

}  // namespace fieldkiln::cli
