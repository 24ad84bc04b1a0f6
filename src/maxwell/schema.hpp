#pragma once

#include <fieldkiln/io/schema.hpp>

namespace fieldkiln::maxwell {

[[nodiscard]] io::Schema schema();

/// Parts of it.
[[nodiscard]] io::Key groups_key(const std::string& table, bool required, const std::string& doc);
[[nodiscard]] io::Schema general_keys();
[[nodiscard]] io::Schema material_keys();
[[nodiscard]] io::Schema boundary_keys();

}  // namespace fieldkiln::maxwell
