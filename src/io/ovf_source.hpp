// The syntax of an OVF file: a header of "# key: value" lines, then numbers as text or binary.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fieldkiln::io {

/// Binary data start with this number, which shows their byte order.
template <class Real>
inline constexpr Real ovf_check_value = static_cast<Real>(sizeof(Real) == 4 ? 1234567.0 : 123456789012345.0);

/// Letter case and spaces mean nothing in OVF's keywords, so keys and words are given in lower case, without spaces.
class OvfSource {
public:
    /// Reads the header. `bytes` must outlive this object.
    OvfSource(std::string_view bytes, std::string name);

    [[nodiscard]] bool has(const std::string& key) const { return header_.contains(key); }
    [[nodiscard]] std::string word(const std::string& key) const;
    [[nodiscard]] double number(const std::string& key) const;
    [[nodiscard]] double positive(const std::string& key) const;
    /// A positive whole number.
    [[nodiscard]] std::size_t count(const std::string& key) const;

    /// Reads the rest of the file, which must hold `expected` finite numbers: a double, since the header may lie.
    [[nodiscard]] std::vector<double> read_data(double expected);

    [[noreturn]] void fail(const std::string& problem) const;
    /// Fails at the key's line.
    [[noreturn]] void unexpected(const std::string& key, const std::string& expected) const;

private:
    struct Record {
        std::string key;
        std::string_view value;
    };

    [[noreturn]] void fail_at(std::string_view text, const std::string& problem) const;
    [[nodiscard]] std::string_view value(const std::string& key) const;
    [[nodiscard]] double to_number(std::string_view text) const;

    /// Passes over white space, and tells whether anything is left.
    bool more();
    std::string_view next_line();
    Record next_record();
    std::vector<double> read_text(double expected);
    template <class Real>
    std::vector<double> read_binary(double expected);

    std::string_view bytes_;
    std::string_view rest_;
    std::string name_;
    std::multimap<std::string, std::string_view> header_;
    std::string_view format_;  ///< such as "Data Binary 4"
};

}  // namespace fieldkiln::io
