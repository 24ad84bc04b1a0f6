#include "frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/report/page.hpp>

namespace fieldkiln::report {
namespace {

struct Ticks {
    std::string label;
    std::vector<std::pair<double, std::string>> marks;  ///< pixel and text
};

/// "t (ps)", or "H (1e6 A/m)" where a prefix would be ambiguous.
std::string label_for(const Quantity& quantity, int thousands) {
    constexpr std::array prefixes{"y", "z", "a", "f", "p", "n", "\u00b5", "m", "", "k", "M", "G", "T"};
    std::string unit = quantity.unit;
    if (thousands != 0 && (unit.size() == 1 || unit == "Hz") && thousands >= -8 && thousands <= 4) {
        unit = prefixes[static_cast<std::size_t>(8) + thousands] + unit;
    } else if (thousands != 0) {
        unit = fmt::format("1e{}{}{}", 3 * thousands, unit.empty() ? "" : " ", unit);
    }
    return escaped(unit.empty() ? quantity.name : fmt::format("{} ({})", quantity.name, unit));
}

Ticks ticks_for(const Axis& axis) {
    const double largest = std::max(std::abs(axis.low), std::abs(axis.high));
    const int thousands = largest >= 1e-2 && largest < 1e5 ? 0 : static_cast<int>(std::floor(std::log10(largest) / 3));
    const double scale = std::pow(1000.0, thousands);
    const double rough = (axis.high - axis.low) / scale / std::max(std::abs(axis.last - axis.first) / 45, 3.0);
    const double decade = std::pow(10.0, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));

    Ticks ticks{label_for(axis.quantity, thousands)};
    const double first = std::ceil(axis.low / scale / step - 1e-9);
    for (int i = 0; i < 20 && (first + i) * step <= axis.high / scale + 1e-9 * step; ++i) {
        const double value = (first + i) * step;
        ticks.marks.emplace_back(axis.pixel(value * scale), fmt::format("{:.{}f}", value, decimals));
    }
    return ticks;
}

}  // namespace

std::string framed(const std::string& title, const Axis& x, const Axis& y, const std::string& content, double height) {
    std::string svg = fmt::format(
        R"(<svg viewBox="0 0 {0} {1:.0f}" width="{0}" role="img"><text x="{2}" y="20" font-weight="bold">{3}</text>{4})",
        figure_width, height, plot_left, escaped(title), content);
    svg += fmt::format(R"(<path d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}Z" fill="none" stroke="#444"/>)", x.first,
                       y.first, x.last, y.last, x.first);
    const Ticks across = ticks_for(x);
    for (const auto& [pixel, text] : across.marks) {
        svg += fmt::format(
            R"(<path d="M{0:.1f} {1:.1f}v5" stroke="#444"/><text x="{0:.1f}" y="{2:.1f}" text-anchor="middle">{3}</text>)",
            pixel, y.first, y.first + 19, text);
    }
    const Ticks up = ticks_for(y);
    for (const auto& [pixel, text] : up.marks) {
        svg += fmt::format(
            R"(<path d="M{0:.1f} {1:.1f}h-5" stroke="#444"/><text x="{2:.1f}" y="{3:.1f}" text-anchor="end">{4}</text>)",
            x.first, pixel, x.first - 8, pixel + 4, text);
    }
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle">{}</text>)", (x.first + x.last) / 2,
                       y.first + 39, across.label);
    svg +=
        fmt::format(R"svg(<text transform="translate(14 {:.1f}) rotate(-90)" text-anchor="middle">{}</text></svg>)svg",
                    (y.first + y.last) / 2, up.label);
    return svg;
}

}  // namespace fieldkiln::report
