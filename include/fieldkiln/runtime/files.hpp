// Whole-file reads and atomic replacement. The kernel cache needs them, so they live in the lowest part.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace fieldkiln::runtime {

/// The file's bytes. Throws InputError, naming the file and the system's reason.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Calls `write` with a temporary path beside `path`, syncs that file to disk and renames it over `path`.
/// Readers see the old file or the new one, whole. On any failure the old file stays and the temporary goes.
void replace_file(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);

/// Replaces the file's content in the same way.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The path that `candidate` would have replaced, if it is a temporary left by a killed writer; else `candidate`.
[[nodiscard]] std::filesystem::path without_temporary_suffix(const std::filesystem::path& candidate);

}  // namespace fieldkiln::runtime
