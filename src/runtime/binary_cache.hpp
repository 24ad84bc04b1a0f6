// Program binaries on disk. An entry holds its whole key and a checksum, and is replaced atomically, so a stale,
// damaged or half-written one is a miss. A cache that cannot be written is no error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace fieldkiln::runtime {

[[nodiscard]] std::optional<std::string> load_binary(const std::filesystem::path& folder, const std::string& key);

void store_binary(const std::filesystem::path& folder, const std::string& key, const std::string& binary);

}  // namespace fieldkiln::runtime
