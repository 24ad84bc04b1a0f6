// Whole-file reads and atomic replacement. The kernel cache needs them, so they live in the lowest part.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace fieldkiln::runtime {

/// The file's bytes, or its first `limit`. Throws InputError, naming the file and the system's reason.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t limit = SIZE_MAX);

/// Calls `write` with a temporary path beside `path`, syncs that file to disk and renames it over `path`.
/// Readers see the old file or the new one, whole. On any failure the old file stays and the temporary goes.
void replace_file(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);

/// Replaces the file's content in the same way.
void write_file(const std::filesystem::path& path, std::span<const std::string_view> pieces);
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
    write_file(path, std::span(&bytes, 1));
}

/// Whether `path` could be written now: a check to make before a long computation.
[[nodiscard]] bool can_write(const std::filesystem::path& path);

/// The path that `candidate` would have replaced, if it is a temporary left by a killed writer; else `candidate`.
[[nodiscard]] std::filesystem::path without_temporary_suffix(const std::filesystem::path& candidate);

}  // namespace fieldkiln::runtime
