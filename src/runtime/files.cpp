#include <fieldkiln/runtime/files.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fieldkiln/runtime/error.hpp>
#include <fstream>
#include <random>

namespace fieldkiln::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_mark = ".partial-";

[[noreturn]] void fail_to_write(const fs::path& path, int code) {
    throw Error(fmt::format("cannot write '{}': {}", path.string(), std::strerror(code)));
}

/// Returns 0, or the system's error code.
int sync_to_disk(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    const int code = ::fsync(descriptor) == 0 ? 0 : errno;
    ::close(descriptor);
    return code;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    std::ifstream file(path, std::ios::binary);
    const int code = file ? (fs::is_directory(path) ? EISDIR : 0) : errno;
    if (code != 0) throw InputError(fmt::format("cannot read '{}': {}", path.string(), std::strerror(code)));
    std::string bytes;
    std::error_code unknown_size;
    if (const std::size_t size = fs::file_size(path, unknown_size); !unknown_size) bytes.reserve(std::min(size, limit));
    std::array<char, 1 << 16> block{};
    while (file && bytes.size() < limit) {
        file.read(block.data(), static_cast<std::streamsize>(std::min(block.size(), limit - bytes.size())));
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    return bytes;
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    const fs::path temporary = fmt::format("{}{}{:08x}", path.string(), temporary_mark, std::random_device{}());
    try {
        write(temporary);
        if (const int code = sync_to_disk(temporary)) fail_to_write(path, code);
        if (::rename(temporary.c_str(), path.c_str()) != 0) fail_to_write(path, errno);
    } catch (...) {
        std::error_code ignored;
        fs::remove(temporary, ignored);
        throw;
    }
}

void write_file(const fs::path& path, std::span<const std::string_view> pieces) {
    replace_file(path, [&](const fs::path& temporary) {
        std::ofstream file(temporary, std::ios::binary);
        for (const std::string_view bytes : pieces)
            file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        file.close();
        if (!file) fail_to_write(path, errno);
    });
}

bool can_write(const fs::path& path) {
    const fs::path folder = fs::absolute(path).parent_path();
    return fs::is_directory(folder) && ::access(folder.c_str(), W_OK | X_OK) == 0 &&
           (!fs::exists(path) || fs::is_regular_file(path));
}

fs::path without_temporary_suffix(const fs::path& candidate) {
    if (!candidate.extension().string().starts_with(temporary_mark)) return candidate;
    return fs::path(candidate).replace_extension();
}

}  // namespace fieldkiln::runtime
