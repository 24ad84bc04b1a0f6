#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::llg {

/// Micromagnetics as the driver sees it: `module = "llg"` in a case.
[[nodiscard]] driver::Module make_module();

}  // namespace fieldkiln::llg
