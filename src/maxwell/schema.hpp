#pragma once

#include <fieldkiln/io/schema.hpp>

namespace fieldkiln::maxwell {

[[nodiscard]] io::Schema schema();

}  // namespace fieldkiln::maxwell
