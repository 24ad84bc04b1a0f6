// One function per command. Each returns the exit status or throws.
#pragma once

#include <fieldkiln/driver/module.hpp>

#include "flags.hpp"

namespace fieldkiln::cli {

int run_command(const driver::Modules& modules, Flags& flags);
int check_command(const driver::Modules& modules, Flags& flags);
int report_command(const driver::Modules& modules, Flags& flags);
int devices_command(const driver::Modules& modules, Flags& flags);
int example_command(const driver::Modules& modules, Flags& flags);
int help_command(const driver::Modules& modules, Flags& flags);
int bench_command(const driver::Modules& modules, Flags& flags);
int llg3d_command(const driver::Modules& modules, Flags& flags);

/// The list of commands and modules.
[[nodiscard]] std::string overview(const driver::Modules& modules);

}  // namespace fieldkiln::cli
