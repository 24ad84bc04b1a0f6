#pragma once

#include <cstdint>
#include <fieldkiln/io/schema.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <variant>

namespace fieldkiln::io {

inline constexpr std::size_t max_case_bytes = 1 << 20;

/// A file that a case names, as it was when the case was checked.
struct InputFile {
    std::string given;        ///< the path as it was written
    std::string stored_name;  ///< "inputs/HASH.EXT": where a printed case expects it, named by its content
    std::string bytes;
};

/// The tag or the name of a mesh's group.
using GroupName = std::variant<std::int64_t, std::string>;

/// A TOML case, checked against its module's schema, with defaults filled in.
///
/// Keys are dotted, with an index after a list of tables: "material.0.alpha". Every fault is an InputError that names
/// the file, the line and the key.
class Case {
public:
    /// Gives the schema of the module that a case names, or throws InputError.
    using SchemaOf = std::function<Schema(const std::string& module)>;

    /// `overrides` are "KEY=VALUE", with a TOML value or a bare string. `name` is the file's: messages give it,
    /// and paths start from its folder.
    Case(const std::string& text, const std::string& name, const SchemaOf& schema_of,
         const std::vector<std::string>& overrides = {});
    [[nodiscard]] static Case load(const std::filesystem::path& file, const SchemaOf& schema_of,
                                   const std::vector<std::string>& overrides = {});
    ~Case();
    Case(Case&&) noexcept;

    [[nodiscard]] bool has(const std::string& key) const;
    /// The number of tables in a list of them.
    [[nodiscard]] std::size_t count(const std::string& key) const;
    /// The keys that a table holds.
    [[nodiscard]] std::vector<std::string> names(const std::string& table) const;
    [[nodiscard]] bool boolean(const std::string& key) const;
    /// Or a name.
    [[nodiscard]] std::string choice(const std::string& key) const { return choices(key).at(0); }
    [[nodiscard]] std::vector<std::string> choices(const std::string& key) const;
    /// Whether a key that takes a number or a word holds this word.
    [[nodiscard]] bool is(const std::string& key, std::string_view word) const;
    [[nodiscard]] std::int64_t integer(const std::string& key) const;
    [[nodiscard]] double number(const std::string& key) const { return numbers(key).at(0); }
    [[nodiscard]] std::optional<double> optional_number(const std::string& key) const;
    /// Row by row.
    [[nodiscard]] std::vector<double> numbers(const std::string& key) const;
    [[nodiscard]] expr::Value expression(const std::string& key) const;
    [[nodiscard]] std::vector<GroupName> groups(const std::string& key) const;
    [[nodiscard]] const InputFile& file(const std::string& key) const;
    /// One for each key that names a file, the maps in [constants] included.
    [[nodiscard]] const std::vector<InputFile>& files() const;

    /// Records a default that had to be worked out, so that `to_toml` shows it. A key that is there stays as it is.
    void set_default(const std::string& key, const std::string& toml_value);

    /// Throws InputError at the key's line, or at its table's if the key is absent.
    [[noreturn]] void fail(const std::string& key, const std::string& problem) const;

    /// Here and in `values`, files go by their stored names.
    [[nodiscard]] std::string to_toml() const;
    /// Every key with its value, spelt so that equal values give equal text.
    [[nodiscard]] std::map<std::string, std::string> values() const;

    struct Data;

private:
    std::unique_ptr<Data> data_;
};

}  // namespace fieldkiln::io
