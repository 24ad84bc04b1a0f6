#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::maxwell {

[[nodiscard]] std::vector<report::Figure> figures(const driver::RunFolder& run);

}  // namespace fieldkiln::maxwell
