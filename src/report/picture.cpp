#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "raster.hpp"

namespace fieldkiln::report {
namespace {

constexpr double legend_width = 82;

Colour colour_of(double value) {
    constexpr std::array<Colour, 3> scale{{{33, 102, 172}, {247, 247, 247}, {178, 24, 43}}};  // for -1, 0 and 1
    if (std::isnan(value)) return {170, 170, 170};
    const double strength = std::min(std::abs(value), 1.0);
    Colour colour{};
    for (std::size_t c = 0; c < 3; ++c) colour[c] = std::lerp(scale[1][c], scale[value < 0 ? 0 : 2][c], strength);
    return colour;
}

std::string colour_bar(double left, const Axis& y) {
    constexpr std::size_t levels = 65;
    std::string svg = raster({.first = left, .last = left + 14}, y, {1, levels},
                             [](std::size_t i) { return colour_of(2.0 * static_cast<double>(i) / (levels - 1) - 1); });
    for (const int value : {-1, 0, 1}) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", left + 19,
                           std::lerp(y.first, y.last, (1.0 + value) / 2) + 4, value);
    }
    return svg;
}

}  // namespace

std::string to_svg(const Picture& picture) {
    const auto [x, y] = picture_axes(picture.axes, picture.extent, legend_width, picture.origin);
    const std::string field =
        raster(x, y, picture.size, [&](std::size_t i) { return colour_of(picture.values.at(i)); });
    return framed(picture.title, x, y, field + colour_bar(x.last + 16, y), y.first + space_below);
}

}  // namespace fieldkiln::report
