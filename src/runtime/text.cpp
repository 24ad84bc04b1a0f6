#include <fieldkiln/runtime/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace fieldkiln::runtime {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, ignoring letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        cost[i][0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            cost[i][j] = std::min({cost[i - 1][j - 1] + (same(i, j) ? 0 : 1), cost[i - 1][j] + 1, cost[i][j - 1] + 1});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost.back().back();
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
    constexpr std::size_t longest = 40;
    const auto distance = [&](const std::string& candidate) {
        return edit_distance(word.substr(0, longest), candidate.substr(0, longest));
    };
    const auto nearest = std::ranges::min_element(candidates, {}, distance);
    if (nearest == candidates.end() ||
        distance(*nearest) > (std::min(std::max(word.size(), nearest->size()), longest) + 2) / 3)
        return {};
    return fmt::format("; did you mean '{}'?", *nearest);
}

}  // namespace fieldkiln::runtime
