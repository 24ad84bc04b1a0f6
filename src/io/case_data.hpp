// The TOML tree behind a Case, shared by the files that read, check and print it.
#pragma once

#include <toml++/toml.h>

#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/io/case.hpp>

namespace fieldkiln::io {

/// Stands in place of a file name for values from the command line.
inline constexpr std::string_view override_source = "--set";

[[nodiscard]] inline bool is_override(const toml::node& node) { return *node.source().path == override_source; }

struct Case::Data {
    std::string name;
    toml::table root;
    Schema schema;
    std::map<std::string, expr::Value> constants;
    expr::Scope scope;
    std::vector<InputFile> files;
    std::map<std::string, std::size_t> file_index;  ///< by key

    /// Null if absent.
    [[nodiscard]] const toml::node* find(const std::string& key) const;
    [[noreturn]] void fail(const std::string& key, const std::string& problem) const;

    /// A number, an expression, or a list of these.
    [[nodiscard]] expr::Value evaluate(const toml::node& node, const std::string& key, expr::Variables variables);

    /// Reads and keeps the file that the string `node` names, and puts its stored name in place of the path.
    const InputFile& load_file(toml::node& node, const std::string& key, const std::string& extension);
    /// The function of position that a constant { file = "PATH" } stands for.
    [[nodiscard]] expr::Value load_map(toml::table& table, const std::string& key);

    /// The schema's entries directly inside the table `path`, with their last names.
    [[nodiscard]] std::vector<std::pair<std::string, const Key*>> keys_in(const std::string& path) const;
};

[[nodiscard]] inline std::string joined(const std::string& table, std::string_view name) {
    return table.empty() ? std::string(name) : table + '.' + std::string(name);
}

/// Inserts the TOML value `text` into `table`, remembering `source` for messages. Throws toml::parse_error.
void assign(toml::table& table, const std::string& name, const std::string& text, std::string_view source);

/// Checks the whole tree against the schema, fills in defaults and evaluates the constants.
void validate(Case::Data& data);

/// A value as inline TOML, with the shortest numbers that read back exactly.
[[nodiscard]] std::string to_text(const toml::node& node);

}  // namespace fieldkiln::io
