#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/report/page.hpp>
#include <numbers>

#include "raster.hpp"

namespace fieldkiln::report {
namespace {

using std::numbers::pi;
using Vector = std::array<double, 3>;

constexpr double legend_width = 112;

/// Zero for a vector that has no direction.
Vector direction(const Vector& v) {
    const double length = std::hypot(v[0], v[1], v[2]);
    return length > 0 && std::isfinite(length) ? Vector{v[0] / length, v[1] / length, v[2] / length} : Vector{};
}

/// HSL: the hue is the angle in the page, the lightness (1 + out) / 2, and the saturation the length.
Colour colour_of(const Vector& unit) {
    const double hue = std::atan2(unit[1], unit[0]);
    const double chroma = unit == Vector{} ? 0 : 1 - std::abs(unit[2]);
    Colour colour{};
    for (std::size_t c = 0; c < 3; ++c) {
        // A primary is full within 60 degrees of its own hue, and gone beyond 120.
        const double away = std::abs(std::remainder(hue - 2 * pi / 3 * static_cast<double>(c), 2 * pi));
        colour[c] = 127.5 * (1 + unit[2] + chroma * std::clamp(3 - 6 / pi * away, -1.0, 1.0));
    }
    return colour;
}

/// Each arrow is as long as its direction's projection on the page.
std::string arrows(const DirectionPicture& picture, const Axis& x, const Axis& y) {
    constexpr double spacing = 22;
    const auto count_along = [](const Axis& axis, std::size_t cells) {
        return std::min(cells, static_cast<std::size_t>(std::abs(axis.last - axis.first) / spacing));
    };
    const std::array counts{count_along(x, picture.size[0]), count_along(y, picture.size[1])};
    std::string svg;
    for (std::size_t i = 0; i < counts[0] * counts[1]; ++i) {
        const std::array at{i % counts[0], i / counts[0]};
        std::array<std::size_t, 2> cell{};
        std::array<double, 2> centre{};
        for (std::size_t a = 0; a < 2; ++a) {
            cell[a] = (2 * at[a] + 1) * picture.size[a] / (2 * counts[a]);
            centre[a] = picture.extent[a] * (static_cast<double>(cell[a]) + 0.5) / static_cast<double>(picture.size[a]);
        }
        const Vector unit = direction(picture.vectors.at(cell[1] * picture.size[0] + cell[0]));
        if (std::hypot(unit[0], unit[1]) < 0.2) continue;  // too small to read
        svg += fmt::format(R"svg(<path transform="matrix({0:.2f} {1:.2f} {2:.2f} {0:.2f} {3:.1f} {4:.1f})" )svg"
                           R"(d="M-7 -1H1V-3.5L7 0L1 3.5V1H-7Z"/>)",
                           unit[0], -unit[1], unit[1], x.pixel(centre[0]), y.pixel(centre[1]));
    }
    return R"(<g stroke="#fff" stroke-opacity=".7" stroke-width="1.4" paint-order="stroke">)" + svg + "</g>";
}

/// The whole sphere as a disc: out of the page at the centre, and into it at the rim.
std::string wheel(double left, const std::array<std::string, 3>& names) {
    constexpr std::size_t pixels = 52;
    constexpr double radius = pixels / 2.0;
    constexpr double top = plot_top + 15;
    const auto colour_at = [](std::size_t i) {
        const std::size_t row = i / pixels;
        const double across = (static_cast<double>(i % pixels) + 0.5) / radius - 1;
        const double up = (static_cast<double>(row) + 0.5) / radius - 1;
        const double distance = std::hypot(across, up);
        const double out = distance > 1 ? 1 : 1 - 2 * distance;  // the corners are white, as the page is
        const double scale = std::sqrt(1 - out * out) / distance;
        return colour_of({across * scale, up * scale, out});
    };
    const auto label = [](double across, double down, const std::string& text) {
        return fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", across, down, escaped(text));
    };
    return raster({.first = left, .last = left + pixels}, {.first = top + pixels, .last = top}, {pixels, pixels},
                  colour_at) +
           fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="{}" fill="none" stroke="#000" stroke-width="1.5"/>)",
                       left + radius, top + radius, radius) +
           label(left + pixels + 3, top + radius + 4, "+" + names[0]) + label(left + 12, top - 5, "+" + names[1]) +
           label(left, top + pixels + 17, "white +" + names[2]) +
           label(left, top + pixels + 33, "black \u2212" + names[2]);
}

}  // namespace

std::string to_svg(const DirectionPicture& picture) {
    const auto [x, y] = picture_axes(picture.axes, picture.extent, legend_width);
    const std::string field =
        raster(x, y, picture.size, [&](std::size_t i) { return colour_of(direction(picture.vectors.at(i))); });
    return framed(picture.title, x, y, field + arrows(picture, x, y) + wheel(x.last + 20, picture.components),
                  y.first + space_below);
}

}  // namespace fieldkiln::report
