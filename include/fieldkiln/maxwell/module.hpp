#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::maxwell {

/// Electromagnetics as the driver sees it: `module = "maxwell"` in a case.
[[nodiscard]] driver::Module make_module();

}  // namespace fieldkiln::maxwell
