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

/// A field of values between -1 and 1 on a rectangle whose lower left corner is the origin.
struct Picture {
    std::string title;
    std::array<Quantity, 2> axes;
    std::array<double, 2> extent{};
    std::array<std::size_t, 2> size{};
    std::vector<double> values;  ///< rows from the bottom up
};

using Figure = std::variant<Plot, Picture>;

[[nodiscard]] std::string to_svg(const Plot& plot);
[[nodiscard]] std::string to_svg(const Picture& picture);

}  // namespace fieldkiln::report
