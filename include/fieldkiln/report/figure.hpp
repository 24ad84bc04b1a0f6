// Figures as data, and their rendering as SVG. All text is escaped.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace fieldkiln::report {

/// What an axis shows. Its values are in `unit`; the renderer picks a prefix or a power of ten.
struct Quantity {
    std::string name;
    std::string unit;
};

/// Points that are not finite are left out.
struct Series {
    std::string label;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> error;  ///< if given, the points get markers and error bars
};

struct Plot {
    std::string title;
    Quantity x;
    Quantity y;
    std::vector<Series> series;
    std::optional<double> marked_x;  ///< a dashed vertical line
};

/// A field of values between -1 and 1 on a rectangle. NaN is grey.
struct Picture {
    std::string title;
    std::array<Quantity, 2> axes;
    std::array<double, 2> extent{};
    std::array<std::size_t, 2> size{};
    std::vector<double> values;      ///< rows from the bottom up
    std::array<double, 2> origin{};  ///< the lower left corner
};

/// A field of directions on a rectangle whose lower left corner is the origin. Hue shows the angle in the page, from
/// red for across; white points out of the page and black into it. Lengths do not show, except that zero is grey.
struct DirectionPicture {
    std::string title;
    std::array<Quantity, 2> axes;
    std::array<double, 2> extent{};
    std::array<std::size_t, 2> size{};
    std::vector<std::array<double, 3>> vectors;  ///< across, up and out of the page; rows from the bottom up
    std::array<std::string, 3> components;       ///< short names of those three, for the legend
};

using Figure = std::variant<Plot, Picture, DirectionPicture>;

[[nodiscard]] std::string to_svg(const Plot& plot);
[[nodiscard]] std::string to_svg(const Picture& picture);
[[nodiscard]] std::string to_svg(const DirectionPicture& picture);

}  // namespace fieldkiln::report
