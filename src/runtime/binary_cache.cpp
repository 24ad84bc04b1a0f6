#include "binary_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <vector>

namespace fieldkiln::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".fieldkiln-binary";
constexpr std::size_t max_entries = 512;

fs::path entry_path(const fs::path& folder, const std::string& key) {
    return folder / fmt::format("{:016x}{}", std::hash<std::string>{}(key), extension);
}

/// What precedes the binary in an entry. Its length depends on the key alone.
std::string header(const std::string& key, std::string_view binary) {
    boost::crc_32_type checksum;
    checksum.process_bytes(binary.data(), binary.size());
    return fmt::format("{:016x} {:016x} {:08x}\n{}", key.size(), binary.size(), checksum.checksum(), key);
}

/// Every grid size has its own binary, so without this the cache would grow for ever.
void remove_oldest(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const auto& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == extension) entries.emplace_back(entry.last_write_time(), entry.path());
    }
    std::ranges::sort(entries, std::greater{});
    for (std::size_t i = max_entries; i < entries.size(); ++i) fs::remove(entries[i].second);
}

}  // namespace

std::optional<std::string> load_binary(const fs::path& folder, const std::string& key) {
    try {
        const std::string entry = read_file(entry_path(folder, key));
        std::string binary = entry.substr(std::min(entry.size(), header(key, {}).size()));
        if (entry.starts_with(header(key, binary))) return binary;
    } catch (const InputError&) {
        // No such entry.
    }
    return std::nullopt;
}

void store_binary(const fs::path& folder, const std::string& key, const std::string& binary) {
    try {
        // Binaries are code that this user will run: others may not write here.
        if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
        write_file(entry_path(folder, key), header(key, binary) + binary);
        remove_oldest(folder);
    } catch (const std::runtime_error&) {
        // The next run compiles again.
    }
}

}  // namespace fieldkiln::runtime
