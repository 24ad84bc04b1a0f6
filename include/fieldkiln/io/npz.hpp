#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace fieldkiln::io {

/// A NumPy .npz archive, as numpy.savez writes it.
class NpzWriter {
public:
    /// Real is float or double; `values` are in C order.
    template <class Real>
    void add(const std::string& name, std::span<const Real> values, const std::vector<std::size_t>& shape);

    /// Scalars become arrays of no dimensions. `text` is UTF-8.
    void add(const std::string& name, double value) { add<double>(name, {&value, 1}, {}); }
    void add(const std::string& name, std::int64_t value);
    void add(const std::string& name, bool value);
    void add(const std::string& name, const std::string& text);

    /// Replaces the file atomically.
    void write(const std::filesystem::path& file) const;

private:
    void add_entry(const std::string& name, const std::string& type, const std::vector<std::size_t>& shape,
                   std::span<const std::byte> data);

    std::vector<std::pair<std::string, std::string>> entries_;
};

}  // namespace fieldkiln::io
