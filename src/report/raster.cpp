#include "raster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>

namespace fieldkiln::report {
namespace {

void append_little_endian(std::string& bytes, std::size_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
}

/// A 24-bit BMP file, which every browser shows and which needs no compressor.
std::string bitmap(std::array<std::size_t, 2> size, const std::function<Colour(std::size_t)>& colour_of) {
    constexpr std::size_t header_size = 54;
    const std::size_t row_size = (3 * size[0] + 3) / 4 * 4;
    const std::size_t file_size = header_size + row_size * size[1];
    std::string bytes = "BM";
    for (const std::size_t word : std::array<std::size_t, 6>{file_size, 0, header_size, 40, size[0], size[1]}) {
        append_little_endian(bytes, word, 4);
    }
    append_little_endian(bytes, 1, 2);   // planes
    append_little_endian(bytes, 24, 2);  // bits a pixel
    bytes.resize(file_size);
    for (std::size_t i = 0; i < size[0] * size[1]; ++i) {
        const Colour colour = colour_of(i);
        for (std::size_t c = 0; c < 3; ++c) {
            bytes[header_size + i / size[0] * row_size + i % size[0] * 3 + 2 - c] =
                static_cast<char>(std::lround(colour[c]));
        }
    }
    return bytes;
}

}  // namespace

std::string raster(const Axis& x, const Axis& y, std::array<std::size_t, 2> size,
                   const std::function<Colour(std::size_t)>& colour_of) {
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
    const std::string bytes = bitmap(size, colour_of);
    std::string text(Base64(bytes.begin()), Base64(bytes.end()));
    text.append((3 - bytes.size() % 3) % 3, '=');
    return fmt::format(R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" )"
                       R"(href="data:image/bmp;base64,{}"/>)",
                       x.first, y.last, x.last - x.first, y.first - y.last, text);
}

std::array<Axis, 2> picture_axes(const std::array<Quantity, 2>& quantities, std::array<double, 2> extent,
                                 double legend_width, std::array<double, 2> origin) {
    const double pixels_per_unit = std::min((figure_width - plot_left - legend_width) / extent[0], 276 / extent[1]);
    const double width = std::max(extent[0] * pixels_per_unit, 70.0);
    const double height = std::max(extent[1] * pixels_per_unit, 70.0);
    return {Axis{quantities[0], origin[0], origin[0] + extent[0], plot_left, plot_left + width},
            Axis{quantities[1], origin[1], origin[1] + extent[1], plot_top + height, plot_top}};
}

}  // namespace fieldkiln::report
