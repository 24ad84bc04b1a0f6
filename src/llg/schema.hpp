#pragma once

#include <fieldkiln/io/schema.hpp>

namespace fieldkiln::llg {

[[nodiscard]] io::Schema schema();

}  // namespace fieldkiln::llg
