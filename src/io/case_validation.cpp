#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <fieldkiln/runtime/text.hpp>

#include "case_data.hpp"

namespace fieldkiln::io {
namespace {

bool is_word(const toml::node& node) {
    const std::string_view text = node.value_or(std::string_view());
    return !text.empty() &&
           std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; }) &&
           std::isalpha(text[0]) != 0;
}

/// `key` has indices, as in "material.0.A"; `declared` is its entry in the schema.
class Checker {
public:
    explicit Checker(Case::Data& data) : data_(data) {}

    void check_table(toml::table& table, const std::string& key, const std::string& schema_path) {
        const auto declared_keys = data_.keys_in(schema_path);
        reject_unknown(table, key, declared_keys);
        for (const auto& [name, declared] : declared_keys) {
            for (const std::string& other : declared->alternatives) settle_alternative(table, key, name, other);
        }
        for (const auto& [name, declared] : declared_keys) {
            if (!table.contains(name) && std::ranges::none_of(declared->alternatives, [&](const std::string& other) {
                    return table.contains(other);
                })) {
                if (declared->required) data_.fail(joined(key, name), missing(*declared));
                if (!declared->fallback.empty()) assign(table, name, declared->fallback, "default");
            }
            if (toml::node* node = table.get(name)) check(*node, joined(key, name), *declared);
        }
    }

private:
    static std::string missing(const Key& declared) {
        const std::string other = declared.alternatives.empty() ? "" : ", or the key " + declared.alternatives[0];
        return fmt::format("missing; expected {}{}", expected_value(declared), other);
    }

    [[noreturn]] void unexpected(const toml::node& node, const std::string& key, const Key& declared,
                                 const std::string& hint = {}) const {
        data_.fail(key, fmt::format("expected {}{}, got {}{}", expected_value(declared),
                                    declared.unit.empty() ? "" : " (" + declared.unit + ")",
                                    to_text(node).substr(0, 80), hint));
    }

    void reject_unknown(const toml::table& table, const std::string& key,
                        const std::vector<std::pair<std::string, const Key*>>& declared_keys) const {
        std::vector<std::string> names;
        names.reserve(declared_keys.size());
        for (const auto& entry : declared_keys) names.push_back(entry.first);
        for (const auto& entry : table) {
            const std::string name(entry.first.str());
            if (std::ranges::find(names, name) != names.end()) continue;
            const auto elsewhere = std::ranges::find_if(
                data_.schema, [&](const Key& other) { return ("." + other.path).ends_with("." + name); });
            std::string hint = runtime::did_you_mean(name, names);
            if (hint.empty() && elsewhere != data_.schema.end())
                hint = fmt::format("; did you mean '{}'?", elsewhere->path);
            data_.fail(joined(key, name),
                       "unknown key" + (hint.empty() ? "; 'fieldkiln help MODULE' lists them all" : hint));
        }
    }

    /// Of two keys that exclude each other, one from the command line replaces one from the file.
    void settle_alternative(toml::table& table, const std::string& key, const std::string& name,
                            const std::string& other) const {
        if (!table.contains(name) || !table.contains(other)) return;
        const auto overridden = [&](const std::string& which) { return is_override(*table.get(which)); };
        if (overridden(name) == overridden(other)) {
            data_.fail(joined(key, name), fmt::format("give either {} or {}, not both", name, other));
        }
        table.erase(overridden(name) ? other : name);
    }

    void check(toml::node& node, const std::string& key, const Key& declared) {
        switch (declared.type) {
            case Type::boolean:
                if (!node.is_boolean()) unexpected(node, key, declared);
                return;
            case Type::integer:
            case Type::number:
                if (!declared.choices.empty() && is_word(node) && !data_.constants.contains(node.ref<std::string>()))
                    return check_choice(node, key, declared);
                return check_numbers(node, key, declared);
            case Type::name:
                if (!is_word(node)) unexpected(node, key, declared);
                return;
            case Type::choice:
                if (!node.is_array() || declared.shape.empty()) return check_choice(node, key, declared);
                for (toml::node& item : *node.as_array()) check_choice(item, key, declared);
                return;
            case Type::file:
                if (!node.is_string()) unexpected(node, key, declared);
                data_.load_file(node, key, declared.extension);
                return;
            case Type::groups: return check_groups(node, key, declared);
            case Type::tables:
                if (!node.is_array_of_tables()) unexpected(node, key, declared);
                for (std::size_t i = 0; i < node.as_array()->size(); ++i) {
                    check_table(*node.as_array()->get(i)->as_table(), joined(key, std::to_string(i)), declared.path);
                }
                return;
            case Type::table:
            case Type::constants:
                if (!node.is_table()) unexpected(node, key, declared);
                if (declared.type == Type::table) check_table(*node.as_table(), key, declared.path);
        }
    }

    void check_choice(toml::node& node, const std::string& key, const Key& declared) const {
        if (!node.is_string()) unexpected(node, key, declared);
        auto& text = node.ref<std::string>();
        const auto match =
            std::ranges::find_if(declared.choices, [&](const auto& choice) { return boost::iequals(choice, text); });
        if (match == declared.choices.end())
            unexpected(node, key, declared, runtime::did_you_mean(text, declared.choices));
        text = *match;
    }

    void check_groups(const toml::node& node, const std::string& key, const Key& declared) const {
        const auto is_name = [](const toml::node& item) {
            return item.is_integer() || (item.is_string() && !item.ref<std::string>().empty());
        };
        const toml::array* list = node.as_array();
        if (list != nullptr ? list->empty() || !std::all_of(list->begin(), list->end(), is_name) : !is_name(node))
            unexpected(node, key, declared);
    }

    void check_numbers(const toml::node& node, const std::string& key, const Key& declared) {
        if (!node.is_number() && !node.is_string() && !node.is_array()) unexpected(node, key, declared);
        const expr::Value value = data_.evaluate(node, key, declared.varies);
        expr::Shape shape = declared.shape;
        if (!shape.empty() && shape[0] == any_length) {
            shape.erase(shape.begin());
            if (value.shape.size() > shape.size()) shape.insert(shape.begin(), value.shape[0]);
        }
        if (value.entries.empty() || value.shape != shape) unexpected(node, key, declared);
        for (const expr::Scalar& entry : value.entries) {
            if (entry.uses() != 0) continue;
            const double number = entry.number();
            if (!std::isfinite(number)) unexpected(node, key, declared, ", which is not finite");
            const bool in_range =
                declared.bound == Bound::none || number > 0 || (declared.bound == Bound::not_negative && number == 0);
            const bool whole = node.is_integer() || (number == std::floor(number) && std::abs(number) <= 0x1p53);
            if (!in_range || (declared.type == Type::integer && !whole)) unexpected(node, key, declared);
        }
    }

    Case::Data& data_;
};

/// Constants may use one another in any order, so each is evaluated when first named.
void define_constants(Case::Data& data) {
    constexpr std::size_t max_constants = 10'000;
    constexpr std::size_t max_chain = 32;
    toml::table* table = data.root["constants"].as_table();
    if (table == nullptr) return;
    if (table->size() > max_constants) data.fail("constants", fmt::format("more than {} constants", max_constants));
    for (const auto& entry : *table) {
        const std::string name(entry.first.str());
        if (!expr::can_name_constant(name)) {
            data.fail(joined("constants", name),
                      "a constant's name is letters, digits and _, and may not shadow a built-in name");
        }
        data.scope.names.push_back(name);
    }
    std::vector<std::string> chain;
    std::size_t entries = 0;
    data.scope.value_of = [&](const std::string& name) {
        if (const auto known = data.constants.find(name); known != data.constants.end()) return known->second;
        const std::string key = joined("constants", name);
        if (std::ranges::find(chain, name) != chain.end()) data.fail(key, "is defined in terms of itself");
        if (chain.size() == max_chain) data.fail(key, fmt::format("ends a chain of more than {} constants", max_chain));
        chain.push_back(name);
        toml::node& node = *table->get(name);
        expr::Value value = node.is_table() ? data.load_map(*node.as_table(), key) : data.evaluate(node, key, 0);
        chain.pop_back();
        entries += value.entries.size();
        if (entries > expr::max_work) data.fail(key, "the constants hold too many values");
        return data.constants[name] = std::move(value);
    };
    for (const std::string& name : data.scope.names) data.scope.value_of(name);
    data.scope.value_of = [&data](const std::string& name) { return data.constants.at(name); };
}

}  // namespace

expr::Value Case::Data::evaluate(const toml::node& node, const std::string& key, expr::Variables variables) {
    if (node.is_integer()) return expr::Scalar(static_cast<double>(node.ref<std::int64_t>()));
    if (node.is_floating_point()) return expr::Scalar(node.ref<double>());
    if (node.is_string()) {
        expr::Scope allowed = scope;
        allowed.variables = variables;
        try {
            return expr::parse(node.ref<std::string>(), allowed);
        } catch (const expr::SyntaxError& error) {
            fail(key, error.what());
        }
    }
    if (!node.is_array()) fail(key, "expected a number or an expression, got " + to_text(node).substr(0, 80));
    std::vector<expr::Value> items;
    std::size_t entries = 0;
    for (const toml::node& item : *node.as_array()) {
        entries += items.emplace_back(evaluate(item, key, variables)).entries.size();
        if (entries > expr::max_work) fail(key, "too many values");
    }
    try {
        return expr::Value::stack(items);
    } catch (const InputError& error) {
        fail(key, error.what());
    }
}

std::vector<std::pair<std::string, const Key*>> Case::Data::keys_in(const std::string& path) const {
    const std::string prefix = joined(path, "");
    std::vector<std::pair<std::string, const Key*>> keys;
    for (const Key& key : schema) {
        if (key.path.starts_with(prefix) && key.path.find('.', prefix.size()) == std::string::npos) {
            keys.emplace_back(key.path.substr(prefix.size()), &key);
        }
    }
    return keys;
}

void validate(Case::Data& data) {
    define_constants(data);
    Checker(data).check_table(data.root, "", "");
}

}  // namespace fieldkiln::io
