#include <fieldkiln/runtime/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace fieldkiln::runtime {
namespace {

/// Levenshtein distance, ignoring letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string format_bytes(double bytes) {
    if (bytes < 1024) return fmt::format("{:.0f} B", bytes);
    for (const char* unit : {"KiB", "MiB", "GiB"}) {
        bytes /= 1024;
        if (bytes < 1024) return fmt::format("{:.1f} {}", bytes, unit);
    }
    return fmt::format("{:.4g} TiB", bytes / 1024);
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
    const auto distance = [&](const std::string& candidate) { return edit_distance(word, candidate); };
    const auto nearest = std::ranges::min_element(candidates, {}, distance);
    if (nearest == candidates.end() || distance(*nearest) > std::max(word.size(), nearest->size()) / 2) return {};
    return fmt::format("; did you mean '{}'?", *nearest);
}

}  // namespace fieldkiln::runtime
