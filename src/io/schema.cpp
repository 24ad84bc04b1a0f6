#include <fieldkiln/io/schema.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

namespace fieldkiln::io {
namespace {

bool is_table(const Key& key) {
    return key.type == Type::table || key.type == Type::tables || key.type == Type::constants;
}
bool starts_section(const Key& key) { return is_table(key) && key.path.find('.') == std::string::npos; }

std::string heading(const Key& key) { return key.type == Type::tables ? "[[" + key.path + "]]" : "[" + key.path + "]"; }

/// The key as it is typed below its section's heading.
std::string local_name(const Key& key) { return key.path.substr(key.path.find('.') + 1); }

std::string wrapped(const std::string& text, std::size_t indent) {
    std::istringstream words(text);
    std::string lines;
    std::string line;
    for (std::string word; words >> word; line += word) {
        if (line.size() + word.size() >= 100) lines += std::exchange(line, {}) + '\n';
        line += line.empty() ? std::string(indent, ' ') : " ";
    }
    return lines + line + '\n';
}

}  // namespace

std::string expected_value(const Key& key) {
    if (key.type == Type::boolean) return "true or false";
    if (key.type == Type::file) return "the path of a file";
    if (key.type == Type::name) return "a name of letters, digits, _ and - that starts with a letter";
    if (key.type == Type::groups) return "a list of the names or tags of mesh groups";
    if (key.type == Type::tables) return "one or more tables, each headed " + heading(key);
    if (is_table(key)) return "a table";
    const bool list = !key.shape.empty() && key.shape[0] == any_length;
    if (key.type == Type::choice)
        return fmt::format("{} of \"{}\"", list ? "a list" : "one", fmt::join(key.choices, "\", \""));

    const char* sign = key.bound == Bound::positive       ? "positive "
                       : key.bound == Bound::not_negative ? "non-negative "
                                                          : "";
    const std::string noun = fmt::format("{}{}", sign, key.type == Type::integer ? "whole number" : "number");
    const expr::Shape item(key.shape.begin() + (list ? 1 : 0), key.shape.end());
    std::string text = item.empty() ? "a " + noun : fmt::format("{} {}s", fmt::join(item, " x "), noun);
    if (list) text += item.empty() ? " or a list of them" : " or a list of such vectors";
    if (!key.choices.empty()) text += fmt::format(", or one of \"{}\"", fmt::join(key.choices, "\", \""));
    std::vector<std::string> variables;
    if ((key.varies & expr::position_variables) != 0) variables.emplace_back("x, y, z");
    if ((key.varies & expr::only(expr::Variable::t)) != 0) variables.emplace_back("t");
    return variables.empty() ? text : fmt::format("{}, or expressions of {}", text, fmt::join(variables, ", "));
}

std::string help_text(const Schema& schema) {
    std::string text;
    for (const Key& key : schema) {
        if (starts_section(key)) {
            text += fmt::format("\n{}{}\n{}", heading(key), key.required ? "  (required)" : "", wrapped(key.doc, 2));
            continue;
        }
        text += fmt::format("  {}: {}", local_name(key), expected_value(key));
        if (!key.unit.empty()) text += "; in " + key.unit;
        if (!key.fallback.empty()) text += "; default " + key.fallback;
        text += fmt::format("{}\n{}", key.required ? "; required" : "", wrapped(key.doc, 6));
    }
    return text;
}

std::string help_markdown(const Schema& schema) {
    constexpr const char* table_head = "| Key | Value | Unit | Default | Meaning |\n|---|---|---|---|---|\n";
    std::string text;
    bool in_table = false;
    for (const Key& key : schema) {
        if (starts_section(key)) {
            text += fmt::format("\n## `{}`\n\n{}\n", heading(key), key.doc);
            in_table = false;
            continue;
        }
        if (!std::exchange(in_table, true)) text += fmt::format("\n{}", table_head);
        const std::string fallback = key.fallback.empty() ? (key.required ? "required" : "") : '`' + key.fallback + '`';
        text += fmt::format("| `{}` | {} | {} | {} | {} |\n", local_name(key), expected_value(key), key.unit, fallback,
                            key.doc);
    }
    return text;
}

}  // namespace fieldkiln::io
