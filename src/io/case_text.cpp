// Printing a case. The TOML library's own printer sorts keys by name and pads numbers to 17 digits.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "case_data.hpp"

namespace fieldkiln::io {
namespace {

std::string section_text(const Case::Data& data, const toml::table& table, const Key& section) {
    std::string text = section.type == Type::tables ? "\n[[" + section.path + "]]\n" : "\n[" + section.path + "]\n";
    std::vector<std::string> names = section.type == Type::constants ? data.scope.names : std::vector<std::string>{};
    for (const auto& entry : data.keys_in(section.path)) names.push_back(entry.first);
    for (const std::string& name : names) {
        if (const toml::node* node = table.get(name)) text += fmt::format("{} = {}\n", name, to_text(*node));
    }
    return text;
}

void collect(const toml::node& node, const std::string& key, std::map<std::string, std::string>& values) {
    if (const toml::table* table = node.as_table()) {
        for (const auto& [name, value] : *table) collect(value, joined(key, name.str()), values);
    } else if (node.is_array_of_tables()) {
        std::size_t index = 0;
        for (const toml::node& item : *node.as_array()) collect(item, joined(key, std::to_string(index++)), values);
    } else {
        values[key] = to_text(node);
    }
}

}  // namespace

std::string to_text(const toml::node& node) {
    constexpr std::size_t items_per_line = 100;
    std::vector<std::string> items;
    if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) {
            items.push_back((items.size() % items_per_line == items_per_line - 1 ? "\n" : "") + to_text(item));
        }
        return fmt::format("[{}]", fmt::join(items, ", "));
    }
    if (const toml::table* table = node.as_table()) {
        for (const auto& [name, value] : *table) items.push_back(fmt::format("{} = {}", name.str(), to_text(value)));
        return fmt::format("{{ {} }}", fmt::join(items, ", "));
    }
    if (node.is_floating_point()) return fmt::format("{}", node.ref<double>());
    std::ostringstream text;
    text << toml::toml_formatter(node, toml::format_flags::none);
    return text.str();
}

std::string Case::to_toml() const {
    std::string top;
    std::string sections;
    for (const auto& [name, key] : data_->keys_in("")) {
        const toml::node* node = data_->root.get(name);
        if (node == nullptr) continue;
        if (key->type == Type::tables) {
            for (const toml::node& item : *node->as_array()) sections += section_text(*data_, *item.as_table(), *key);
        } else if (node->is_table()) {
            sections += section_text(*data_, *node->as_table(), *key);
        } else {
            top += fmt::format("{} = {}\n", name, to_text(*node));
        }
    }
    return top + sections;
}

std::map<std::string, std::string> Case::values() const {
    std::map<std::string, std::string> values;
    collect(data_->root, "", values);
    return values;
}

}  // namespace fieldkiln::io
