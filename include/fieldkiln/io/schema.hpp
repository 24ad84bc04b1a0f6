// The keys that a case may hold. One declaration gives validation, defaults, the help text and the reference page.
#pragma once

#include <fieldkiln/expr/value.hpp>
#include <string>
#include <vector>

namespace fieldkiln::io {

enum class Type {
    boolean,
    integer,    ///< a whole number, or an expression that gives one
    number,     ///< or an expression, or one of `choices` if it has any
    choice,     ///< one of `choices`, in any letter case
    name,       ///< letters, digits, _ and -, so that it can head a column
    file,       ///< a path, relative to the case file or, from the command line, to the current folder
    groups,     ///< a name or tag of a mesh's group, or a list of one or more
    table,      ///< [name], whose own keys follow in the schema
    tables,     ///< [[name]]
    constants,  ///< a table of names that expressions may use
};

enum class Bound { none, not_negative, positive };

/// In a shape: a list of any length, or a single item that stands for a list of one.
inline constexpr std::size_t any_length = 0;

struct Key {
    std::string path;  ///< dotted and without indices: "material.uniaxial.K"
    Type type = Type::number;
    expr::Shape shape;
    Bound bound = Bound::none;
    expr::Variables varies = 0;  ///< what its expressions may depend on
    std::vector<std::string> choices;
    std::string extension = "dat";  ///< of a file's stored name, which so depends on nothing but its content
    std::string unit;
    bool required = false;                  ///< whenever its table is there
    std::string fallback;                   ///< the default, as TOML; "{}" makes a table always present
    std::vector<std::string> alternatives;  ///< keys of the same table that cannot be given with this one
    std::string doc;
};

using Schema = std::vector<Key>;

/// "3 positive whole numbers"
[[nodiscard]] std::string expected_value(const Key& key);

/// Every key with its type, unit, default and meaning: as plain text, and as Markdown tables.
[[nodiscard]] std::string help_text(const Schema& schema);
[[nodiscard]] std::string help_markdown(const Schema& schema);

}  // namespace fieldkiln::io
