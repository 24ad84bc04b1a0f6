#include "ovf_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::io {
namespace {

constexpr std::size_t max_header_lines = 100'000;

constexpr auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string keyword(std::string_view text) {
    std::string word;
    for (const char c : text) {
        if (!is_space(c)) word += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return word;
}

/// The start of a text that may be binary, fit for a terminal.
std::string shown(std::string_view text) {
    std::string safe;
    for (const unsigned char c : text.substr(0, 40))
        safe += c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
    return "'" + safe + "'";
}

template <class Real>
Real load(const char* bytes, bool reversed) {
    std::array<char, sizeof(Real)> raw{};
    std::copy_n(bytes, raw.size(), raw.begin());
    if (reversed) std::ranges::reverse(raw);
    return std::bit_cast<Real>(raw);
}

}  // namespace

OvfSource::OvfSource(std::string_view bytes, std::string name) : bytes_(bytes), rest_(bytes), name_(std::move(name)) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
    if (!more()) fail("the file is empty");
    const std::string_view first = next_line();
    const std::string version = keyword(first.substr(0, 80));
    if (!version.starts_with("#oommf") ||
        (version.find("v1.0") == std::string::npos && version.find("ovf2.0") == std::string::npos)) {
        fail_at(first, "not OVF 1.0 or 2.0 in ASCII or UTF-8: expected a first line such as '# OOMMF OVF 2.0', got " +
                           shown(first));
    }
    while (more()) {
        const auto [key, text] = next_record();
        if (key == "begin" && keyword(text).starts_with("data")) {
            format_ = text;
            return;
        }
        header_.emplace(key, text);
        if (header_.size() > max_header_lines) fail(fmt::format("the header has over {} lines", max_header_lines));
    }
    fail("the file is cut short: it ends before '# Begin: Data'");
}

void OvfSource::fail(const std::string& problem) const { throw InputError(name_ + ": " + problem); }

void OvfSource::fail_at(std::string_view text, const std::string& problem) const {
    throw InputError(fmt::format("{}:{}: {}", name_, 1 + std::count(bytes_.data(), text.data(), '\n'), problem));
}

void OvfSource::unexpected(const std::string& key, const std::string& expected) const {
    fail_at(value(key), fmt::format("{}: expected {}, got {}", key, expected, shown(value(key))));
}

std::string_view OvfSource::value(const std::string& key) const {
    const auto [first, last] = header_.equal_range(key);
    if (first == last) fail("the header has no " + key);
    const auto other = std::find_if(first, last, [text = first->second](auto& entry) { return entry.second != text; });
    if (other != last) fail_at(other->second, key + " is given twice");
    return first->second;
}

std::string OvfSource::word(const std::string& key) const { return keyword(value(key)); }
double OvfSource::number(const std::string& key) const { return to_number(value(key)); }

double OvfSource::positive(const std::string& key) const {
    if (number(key) <= 0) unexpected(key, "a positive number");
    return number(key);
}

std::size_t OvfSource::count(const std::string& key) const {
    const double given = number(key);
    if (given < 1 || given > 1e15 || given != std::floor(given)) unexpected(key, "a whole number from 1 to 1e15");
    return static_cast<std::size_t>(given);
}

double OvfSource::to_number(std::string_view text) const {
    const char* last = text.data() + text.size();
    const bool plus = text.starts_with('+') && !text.starts_with("+-");  // from_chars takes none
    double parsed = 0;
    const auto [end, status] = std::from_chars(text.data() + (plus ? 1 : 0), last, parsed);
    if (status == std::errc{} && end == last && std::isfinite(parsed)) return parsed;
    const bool comma = text.find(',') != std::string_view::npos;
    fail_at(text, fmt::format("expected a finite number, got {}{}", shown(text),
                              comma ? "; decimals take a point, and spaces separate numbers" : ""));
}

bool OvfSource::more() {
    rest_.remove_prefix(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
    return !rest_.empty();
}

std::string_view OvfSource::next_line() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    for (const char ending : {'\r', '\n'}) rest_.remove_prefix(rest_.starts_with(ending) ? 1 : 0);
    return line;
}

/// A comment gives an empty key.
OvfSource::Record OvfSource::next_record() {
    std::string_view line = next_line();
    if (!line.starts_with('#')) fail_at(line, "expected a line that starts with '#', got " + shown(line));
    line = line.substr(0, line.find("##"));
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return {};
    return {keyword(line.substr(1, colon - 1)), trimmed(line.substr(colon + 1))};
}

std::vector<double> OvfSource::read_text(double expected) {
    std::vector<double> values;
    // A number and its separator take two bytes or more.
    values.reserve(static_cast<std::size_t>(std::min(expected, static_cast<double>(rest_.size()) / 2)));
    while (more()) {
        if (rest_.front() != '#') {
            const std::string_view text(rest_.begin(),
                                        std::ranges::find_if(rest_, [](char c) { return is_space(c) || c == '#'; }));
            rest_.remove_prefix(text.size());
            if (!rest_.empty()) values.push_back(to_number(text));  // else it may be half a number
        } else if (const auto [key, text] = next_record(); key == "end") {
            if (static_cast<double>(values.size()) == expected) return values;
            fail_at(text, fmt::format("the header promises {} numbers, but there are {}", expected, values.size()));
        }
    }
    fail(fmt::format("the file is cut short: it ends after {} of {} numbers, with no '# End: Data Text'", values.size(),
                     expected));
}

template <class Real>
std::vector<double> OvfSource::read_binary(double expected) {
    const auto fail_here = [&](const std::string& problem) {
        fail(fmt::format("byte {}: {}", rest_.data() - bytes_.data(), problem));
    };
    if (const double size = (expected + 1) * sizeof(Real); size > static_cast<double>(rest_.size())) {
        fail_here(fmt::format("the file is cut short: the header promises {} bytes of data, but {} are left", size,
                              rest_.size()));
    }
    const bool reversed = load<Real>(rest_.data(), false) != ovf_check_value<Real>;
    if (load<Real>(rest_.data(), reversed) != ovf_check_value<Real>)
        fail_here(
            fmt::format("the data are damaged: they do not start with the check value {}", ovf_check_value<Real>));
    rest_.remove_prefix(sizeof(Real));

    std::vector<double> values(static_cast<std::size_t>(expected));
    for (double& entry : values) {
        entry = load<Real>(rest_.data(), reversed);
        if (!std::isfinite(entry)) fail_here(fmt::format("expected a finite number, got {}", entry));
        rest_.remove_prefix(sizeof(Real));
    }
    if (!more() || !keyword(rest_.substr(0, 80)).starts_with("#end:data")) {
        fail_here(
            fmt::format("expected '# End: Data' after {} numbers; the file is cut short, its header is wrong, "
                        "or its line endings were converted",
                        expected));
    }
    return values;
}

std::vector<double> OvfSource::read_data(double expected) {
    const std::string format = keyword(format_);
    if (format != "datatext" && format != "databinary4" && format != "databinary8")
        fail_at(format_, "expected Data Text, Data Binary 4 or Data Binary 8, got " + shown(format_));
    std::vector<double> values = format == "datatext"      ? read_text(expected)
                                 : format == "databinary4" ? read_binary<float>(expected)
                                                           : read_binary<double>(expected);
    while (more()) {
        const std::string_view line = next_line();
        if (keyword(line).starts_with("#begin:")) fail_at(line, "a second segment begins; save each in its own file");
    }
    return values;
}

}  // namespace fieldkiln::io
