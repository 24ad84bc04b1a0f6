#pragma once

#include <cstdint>
#include <fieldkiln/runtime/error.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace fieldkiln::io {

/// Named flat arrays in an HDF5 file, each with a checksum.
class Checkpoint {
public:
    static constexpr std::uint64_t format_version = 1;

    using Array = std::variant<std::vector<char>, std::vector<std::uint64_t>, std::vector<float>, std::vector<double>>;

    /// Throws InputError for a damaged file or one from a later version.
    [[nodiscard]] static Checkpoint read(const std::filesystem::path& file);
    /// Replaces the file atomically.
    void write(const std::filesystem::path& file) const;

    void put(const std::string& name, Array values) { arrays_[name] = std::move(values); }

    [[nodiscard]] bool has(const std::string& name) const { return arrays_.contains(name); }
    /// Throws InputError unless there is an array of this name and type, and of this size if one is given.
    template <class T>
    [[nodiscard]] const std::vector<T>& get(const std::string& name, std::size_t size = SIZE_MAX) const {
        const auto found = arrays_.find(name);
        const auto* values = found == arrays_.end() ? nullptr : std::get_if<std::vector<T>>(&found->second);
        if (values == nullptr || (size != SIZE_MAX && values->size() != size)) {
            throw InputError("the checkpoint has no '" + name + "' that fits this case");
        }
        return *values;
    }

private:
    std::map<std::string, Array> arrays_;
};

}  // namespace fieldkiln::io
