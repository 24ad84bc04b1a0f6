// Reading a case, applying overrides, and looking values up.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <fieldkiln/runtime/files.hpp>

#include "case_data.hpp"

namespace fieldkiln::io {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    return boost::split(parts, text, [separator](char c) { return c == separator; });
}

/// Null if `parent` has no such key or index.
template <class Node>
Node* child(Node& parent, const std::string& name) {
    if (auto* table = parent.as_table()) return table->get(name);
    std::size_t index = 0;
    const auto [end, status] = std::from_chars(name.data(), name.data() + name.size(), index);
    const bool is_index = status == std::errc{} && end == name.data() + name.size();
    return is_index && parent.is_array() ? parent.as_array()->get(index) : nullptr;
}

/// The TOML parser limits the nesting of values, but recurses once for each part of a dotted key.
void check_size(const std::string& text, const std::string& name) {
    constexpr std::ptrdiff_t max_dots = 10'000;
    if (text.size() > max_case_bytes) throw InputError(name + ": a case may be at most 1 MiB");
    for (const std::string& line : split(text, '\n')) {
        if (std::ranges::count(line, '.') > max_dots) {
            throw InputError(
                fmt::format("{}: a line may hold at most {} dots; break long lists into lines", name, max_dots));
        }
    }
}

/// Throws InputError with the bare reason.
void set_value(toml::table& root, const std::string& key, const std::string& text, std::string_view source) {
    const std::vector<std::string> names = split(key, '.');
    toml::node* parent = &root;
    for (std::size_t i = 0; i + 1 < names.size(); ++i) {
        if (parent->is_table() && child(*parent, names[i]) == nullptr)
            assign(*parent->as_table(), names[i], "{}", source);
        toml::node* next = child(*parent, names[i]);
        if (next == nullptr)
            throw InputError(fmt::format("'{}' has no item '{}'; list items count from 0", names[i - 1], names[i]));
        parent = next;
    }
    toml::table holder;
    toml::table& table = parent->is_table() ? *parent->as_table() : holder;
    try {
        assign(table, names.back(), text, source);
    } catch (const toml::parse_error& error) {
        // The shell has usually eaten a string's quotes.
        if (text.empty() || text.find_first_of("[{\"'\n") != std::string::npos)
            throw InputError(std::string(error.description()));
        assign(table, names.back(), "'" + text + "'", source);
    }
    if (parent->is_table()) return;
    if (child(*parent, names.back()) == nullptr) {
        throw InputError(fmt::format("'{0}' has no item '{1}'; name a list's item by its index, as in {0}.0",
                                     names[names.size() - 2], names.back()));
    }
    toml::array& list = *parent->as_array();
    holder.begin()->second.visit(
        [&](auto& value) { list.replace(list.begin() + std::stol(names.back()), std::move(value)); });
}

void apply_override(toml::table& root, const std::string& setting) {
    check_size(setting, std::string(override_source));
    const std::size_t equals = setting.find('=');
    try {
        if (equals == std::string::npos) throw InputError("expected KEY=VALUE");
        set_value(root, boost::trim_copy(setting.substr(0, equals)), boost::trim_copy(setting.substr(equals + 1)),
                  override_source);
    } catch (const std::runtime_error& error) {
        throw InputError(fmt::format("{} {}: {}", override_source, setting, error.what()));
    }
}

toml::table parse_toml(const std::string& text, const std::string& name) {
    check_size(text, name);
    try {
        return toml::parse(text, name);
    } catch (const toml::parse_error& error) {
        throw InputError(
            fmt::format("{}:{}: not valid TOML in UTF-8: {}", name, error.source().begin.line, error.description()));
    }
}

const toml::node& require(const Case::Data& data, const std::string& key) {
    const toml::node* node = data.find(key);
    if (node == nullptr) data.fail(key, "missing");
    return *node;
}

}  // namespace

void assign(toml::table& table, const std::string& name, const std::string& text, std::string_view source) {
    toml::table parsed = toml::parse("value = " + text, source);
    // A move keeps the value's source, which a copy would lose.
    parsed.get("value")->visit([&](auto& value) { table.insert_or_assign(name, std::move(value)); });
}

const toml::node* Case::Data::find(const std::string& key) const {
    const toml::node* node = &root;
    for (const std::string& part : split(key, '.')) node = node == nullptr ? nullptr : child(*node, part);
    return node;
}

void Case::Data::fail(const std::string& key, const std::string& problem) const {
    std::string present = key;
    while (!present.empty() && find(present) == nullptr)
        present.resize(present.rfind('.') == std::string::npos ? 0 : present.rfind('.'));
    std::string place = name;
    if (const toml::node* node = find(present); node != nullptr && node->source().path) {
        const auto& source = node->source();
        place = *source.path == name ? fmt::format("{}:{}", name, source.begin.line)
                                     : fmt::format("{} ({})", name, *source.path);
    }
    throw InputError(fmt::format("{}: {}: {}", place, key, problem));
}

Case::Case(const std::string& text, const std::string& name, const SchemaOf& schema_of,
           const std::vector<std::string>& overrides)
    : data_(std::make_unique<Data>(Data{name, parse_toml(text, name)})) {
    for (const std::string& setting : overrides) apply_override(data_->root, setting);
    try {
        data_->schema = schema_of(boost::to_lower_copy(data_->root["module"].value_or(std::string())));
    } catch (const InputError& error) {
        fail("module", error.what());
    }
    validate(*data_);
}

Case Case::load(const std::filesystem::path& file, const SchemaOf& schema_of,
                const std::vector<std::string>& overrides) {
    return {runtime::read_file(file, max_case_bytes + 1), file.string(), schema_of, overrides};
}

Case::~Case() = default;
Case::Case(Case&&) noexcept = default;

bool Case::has(const std::string& key) const { return data_->find(key) != nullptr; }
std::size_t Case::count(const std::string& key) const { return has(key) ? require(*data_, key).as_array()->size() : 0; }
bool Case::boolean(const std::string& key) const { return require(*data_, key).ref<bool>(); }

std::vector<std::string> Case::names(const std::string& table) const {
    std::vector<std::string> all;
    for (const auto& entry : *require(*data_, table).as_table()) all.emplace_back(entry.first.str());
    return all;
}

bool Case::is(const std::string& key, std::string_view word) const {
    return require(*data_, key).value<std::string_view>() == word;
}

std::vector<std::string> Case::choices(const std::string& key) const {
    const toml::node& node = require(*data_, key);
    if (node.is_string()) return {node.ref<std::string>()};
    std::vector<std::string> chosen;
    for (const toml::node& item : *node.as_array()) chosen.push_back(item.ref<std::string>());
    return chosen;
}

std::int64_t Case::integer(const std::string& key) const {
    const toml::node& node = require(*data_, key);
    return node.is_integer() ? node.ref<std::int64_t>() : static_cast<std::int64_t>(number(key));
}

std::optional<double> Case::optional_number(const std::string& key) const {
    return has(key) ? std::optional(number(key)) : std::nullopt;
}

std::vector<double> Case::numbers(const std::string& key) const {
    std::vector<double> values;
    for (const expr::Scalar& entry : data_->evaluate(require(*data_, key), key, 0).entries)
        values.push_back(entry.number());
    return values;
}

expr::Value Case::expression(const std::string& key) const {
    return data_->evaluate(require(*data_, key), key, expr::all_variables);
}

std::vector<GroupName> Case::groups(const std::string& key) const {
    const auto name_of = [](const toml::node& item) {
        return item.is_integer() ? GroupName(item.ref<std::int64_t>()) : GroupName(item.ref<std::string>());
    };
    const toml::node& node = require(*data_, key);
    if (!node.is_array()) return {name_of(node)};
    std::vector<GroupName> names;
    for (const toml::node& item : *node.as_array()) names.push_back(name_of(item));
    return names;
}

void Case::set_default(const std::string& key, const std::string& toml_value) {
    if (!has(key)) set_value(data_->root, key, toml_value, "default");
}

void Case::fail(const std::string& key, const std::string& problem) const { data_->fail(key, problem); }

}  // namespace fieldkiln::io
