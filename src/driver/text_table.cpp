#include <fieldkiln/driver/text_table.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace fieldkiln::driver {
namespace {

constexpr std::string_view error_suffix = "_error";

bool is_finite(const Json& value) { return value.is_number() && std::isfinite(value.get<double>()); }

/// With an error, both are rounded to its second digit.
std::string cell(const Json& value, const Json& error) {
    if (value.is_array()) {
        std::vector<std::string> items(value.size());
        for (std::size_t i = 0; i < value.size(); ++i)
            items[i] = cell(value[i], error.is_array() ? error.at(i) : Json());
        return fmt::format("({})", fmt::join(items, ", "));
    }
    if (value.is_string()) return value.get<std::string>();
    if (!is_finite(value)) return value.is_boolean() ? value.dump() : "-";
    const double number = value.get<double>() + 0.0;
    if (!is_finite(error) || error.get<double>() <= 0) return fmt::format("{:.7g}", number);
    const double spread = error.get<double>();
    const auto magnitude = [](double x) { return static_cast<int>(std::floor(std::log10(x))); };
    const int largest = magnitude(std::max(std::abs(number), spread));
    const int exponent = std::abs(largest) < 5 ? 0 : largest;
    const int decimals = std::clamp(exponent + 1 - magnitude(spread), 0, 15);
    const double scale = std::pow(10.0, exponent);
    const std::string pair = fmt::format("{0:.{2}f} +- {1:.{2}f}", number / scale, spread / scale, decimals);
    return exponent == 0 ? pair : fmt::format("({})e{}", pair, exponent);
}

bool is_records(const Json& value) { return value.is_array() && (value.empty() || value.front().is_object()); }

/// The names and cells of an object's single values; those of objects inside it get dotted names.
std::vector<std::vector<std::string>> named_cells(const Json& object, const std::string& prefix) {
    std::vector<std::vector<std::string>> cells;
    for (const auto& [name, value] : object.items()) {
        if (value.is_object()) {
            std::ranges::move(named_cells(value, prefix + name + '.'), std::back_inserter(cells));
        } else if (!is_records(value) && !name.ends_with(error_suffix)) {
            cells.push_back({prefix + name, cell(value, object.value(name + std::string(error_suffix), Json()))});
        }
    }
    return cells;
}

}  // namespace

std::string TextTable::aligned() const {
    std::vector<std::vector<std::string>> lines = rows;
    if (!header.empty()) lines.insert(lines.begin(), header);
    std::vector<std::size_t> widths;
    for (const auto& line : lines) {
        widths.resize(std::max(widths.size(), line.size()));
        for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
    }
    std::string text;
    for (const auto& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i)
            text += fmt::format("{:<{}}", line[i], i + 1 < line.size() ? widths[i] + 2 : 1);
        text += '\n';
    }
    return text;
}

std::vector<TextTable> result_tables(const Json& results) {
    if (!results.is_object()) return {};
    std::vector<TextTable> tables{{"Results", {}, named_cells(results, "")}};
    for (const auto& [name, value] : results.items()) {
        if (!is_records(value) || value.empty()) continue;
        TextTable& table = tables.emplace_back(TextTable{"Results: " + name});
        for (const auto& named : named_cells(value.front(), "")) table.header.push_back(named[0]);
        for (const Json& record : value) {
            auto& row = table.rows.emplace_back();
            for (const auto& named : named_cells(record, "")) row.push_back(named[1]);
        }
    }
    std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
    return tables;
}

}  // namespace fieldkiln::driver
