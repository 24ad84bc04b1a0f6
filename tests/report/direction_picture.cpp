#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <fieldkiln/report/figure.hpp>

#include "support/catch.hpp"

using namespace fieldkiln::report;

namespace {

using Colour = std::array<int, 3>;

std::string one_cell(const std::array<double, 3>& vector) {
    return to_svg(DirectionPicture{"", {}, {1, 1}, {1, 1}, {vector}, {"mx", "my", "mz"}});
}

/// A BMP file's first pixel follows 54 bytes, which are 72 characters of base 64, as blue, green and red.
Colour colour_of(const std::array<double, 3>& vector) {
    namespace iterators = boost::archive::iterators;
    using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    const std::string svg = one_cell(vector);
    const char* pixel = &svg[svg.find("base64,") + 7 + 72];
    const std::vector<unsigned char> bytes(Decoder(pixel), Decoder(pixel + 4));
    return {bytes.at(2), bytes.at(1), bytes.at(0)};
}

}  // namespace

TEST_CASE("Directions take the colours of the HSL wheel, whatever their length") {
    CHECK(colour_of({8e5, 0, 0}) == Colour{255, 0, 0});
    CHECK(colour_of({-1, std::sqrt(3), 0}) == Colour{0, 255, 0});
    CHECK(colour_of({-1, 0, 0}) == Colour{0, 255, 255});
    CHECK(colour_of({-1, -std::sqrt(3), 0}) == Colour{0, 0, 255});
    CHECK(colour_of({4, 0, 3}) == Colour{255, 153, 153});
    CHECK(colour_of({0, 0, 1}) == Colour{255, 255, 255});
    CHECK(colour_of({0, 0, -1}) == Colour{0, 0, 0});
    CHECK(colour_of({0, 0, 0}) == Colour{128, 128, 128});
    CHECK(colour_of({std::nan(""), 0, 0}) == Colour{128, 128, 128});
}

TEST_CASE("An arrow shows the part in the page, and the legend names the components") {
    // SVG's y runs down.
    CHECK_THAT(one_cell({3, 4, 0}), ContainsSubstring("matrix(0.60 -0.80 0.80 0.60 ") && ContainsSubstring(">+my<"));
    CHECK_THAT(one_cell({0, 0, 1}), !ContainsSubstring("matrix") && ContainsSubstring("white +mz"));
}
