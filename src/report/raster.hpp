// The bitmaps and axes that the kinds of picture share.
#pragma once

#include <functional>

#include "frame.hpp"

namespace fieldkiln::report {

/// Red, green and blue, from 0 to 255.
using Colour = std::array<double, 3>;

/// An SVG image of `size` pixels that fills the box of the axes. Pixels count along rows, from the bottom up.
[[nodiscard]] std::string raster(const Axis& x, const Axis& y, std::array<std::size_t, 2> size,
                                 const std::function<Colour(std::size_t pixel)>& colour_of);

/// True to scale, unless that would leave a side too short to read. Leaves `legend_width` free on the right.
[[nodiscard]] std::array<Axis, 2> picture_axes(const std::array<Quantity, 2>& quantities, std::array<double, 2> extent,
                                               double legend_width, std::array<double, 2> origin = {});

}  // namespace fieldkiln::report
