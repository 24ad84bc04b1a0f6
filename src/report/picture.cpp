#include <fmt/core.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>

#include "frame.hpp"

namespace fieldkiln::report {
namespace {

using Colour = std::array<int, 3>;

/// For the values -1, 0 and 1.
constexpr std::array<Colour, 3> scale{{{33, 102, 172}, {247, 247, 247}, {178, 24, 43}}};

void append_little_endian(std::string& bytes, std::size_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
}

/// A 24-bit BMP file, which every browser shows and which needs no compressor.
std::string bitmap(std::array<std::size_t, 2> size, const std::vector<double>& values) {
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
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double value = std::isnan(values[i]) ? 0 : std::clamp(values[i], -1.0, 1.0);
        for (std::size_t c = 0; c < 3; ++c) {
            const double level = std::lerp(scale[1][c], scale[value < 0 ? 0 : 2][c], std::abs(value));
            bytes[header_size + i / size[0] * row_size + i % size[0] * 3 + 2 - c] =
                static_cast<char>(std::lround(level));
        }
    }
    return bytes;
}

std::string image(const std::string& bytes, double left, double top, double width, double height) {
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
    std::string text(Base64(bytes.begin()), Base64(bytes.end()));
    text.append((3 - bytes.size() % 3) % 3, '=');
    return fmt::format(R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" )"
                       R"(href="data:image/bmp;base64,{}"/>)",
                       left, top, width, height, text);
}

std::string colour_bar(double left, double height) {
    constexpr std::size_t levels = 65;
    std::vector<double> ramp(levels);
    for (std::size_t i = 0; i < levels; ++i) ramp[i] = 2.0 * static_cast<double>(i) / (levels - 1) - 1;
    std::string svg = image(bitmap({1, levels}, ramp), left, plot_top, 14, height);
    for (const int value : {-1, 0, 1}) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", left + 19,
                           plot_top + 4 + height * (1 - value) / 2, value);
    }
    return svg;
}

}  // namespace

std::string to_svg(const Picture& picture) {
    // True to scale, unless that would leave a side too short to read.
    const double pixels_per_unit = std::min(400 / picture.extent[0], 276 / picture.extent[1]);
    const double width = std::max(picture.extent[0] * pixels_per_unit, 70.0);
    const double height = std::max(picture.extent[1] * pixels_per_unit, 70.0);
    const Axis x{picture.axes[0], 0, picture.extent[0], plot_left, plot_left + width};
    const Axis y{picture.axes[1], 0, picture.extent[1], plot_top + height, plot_top};
    const std::string content = image(bitmap(picture.size, picture.values), plot_left, plot_top, width, height);
    return framed(picture.title, x, y, content + colour_bar(x.last + 16, height), y.first + space_below);
}

}  // namespace fieldkiln::report
