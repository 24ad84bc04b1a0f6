// The input files that a case names.
#include <fmt/core.h>

#include <boost/crc.hpp>
#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/runtime/files.hpp>

#include "case_data.hpp"

namespace fieldkiln::io {
namespace {

namespace fs = std::filesystem;

/// CRC-64/XZ. Checkpoints hold it, so it must never change.
std::uint64_t content_hash(const std::string& bytes) {
    boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

std::string read_regular_file(const fs::path& path) {
    // A pipe or a device may never end. Other faults get the system's reason from read_file.
    std::error_code ignored;
    if (fs::is_other(path, ignored)) throw InputError(fmt::format("cannot read '{}': not a plain file", path.string()));
    return runtime::read_file(path);
}

}  // namespace

const InputFile& Case::Data::load_file(toml::node& node, const std::string& key, const std::string& extension) {
    auto& text = node.ref<std::string>();
    const fs::path folder = is_override(node) ? fs::path() : fs::path(name).parent_path();
    InputFile file{.given = text};
    try {
        file.bytes = read_regular_file(folder / text);
    } catch (const InputError& error) {
        fail(key, error.what());
    }
    text = file.stored_name = fmt::format("inputs/{:016x}.{}", content_hash(file.bytes), extension);
    file_index[key] = files.size();
    return files.emplace_back(std::move(file));
}

expr::Value Case::Data::load_map(toml::table& table, const std::string& key) {
    if (table.size() != 1 || !table["file"].is_string())
        fail(key, "expected a map such as { file = \"k.ovf\" }, got " + to_text(table).substr(0, 80));
    const InputFile& file = load_file(*table.get("file"), joined(key, "file"), "ovf");
    try {
        return to_expression(parse_ovf(file.bytes, file.given));
    } catch (const InputError& error) {
        fail(joined(key, "file"), error.what());
    }
}

const InputFile& Case::file(const std::string& key) const {
    const auto found = data_->file_index.find(key);
    if (found == data_->file_index.end()) fail(key, "missing");
    return data_->files[found->second];
}

const std::vector<InputFile>& Case::files() const { return data_->files; }

}  // namespace fieldkiln::io
