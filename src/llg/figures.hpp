#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::llg {

/// Averages against temperature, time traces or the loop, profiles, and a slice of the last snapshot.
[[nodiscard]] std::vector<report::Figure> figures(const driver::RunFolder& run);

}  // namespace fieldkiln::llg
