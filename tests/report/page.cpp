#include <cmath>
#include <fieldkiln/report/page.hpp>
#include <set>

#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::report;

TEST_CASE("Text stays text everywhere on a page") {
    const std::string markup = "<script>alert('&')</script>";
    Page page(markup);
    page.heading(markup);
    page.paragraph(markup);
    page.alert(markup);
    page.listing(markup);
    page.table({markup}, {{markup}});
    page.figures({Plot{markup, {markup, markup}, {markup, ""}, {{markup, {0, 1}, {0, 1}}}},
                  Picture{markup, {}, {1, 1}, {1, 1}, {0}},
                  DirectionPicture{markup, {}, {1, 1}, {1, 1}, {{1, 0, 0}}, {markup, markup, markup}}});
    CHECK_THAT(page.html(), !ContainsSubstring("<script"));
}

TEST_CASE("Axes get SI prefixes, or a power of ten for a compound unit") {
    const std::string svg = to_svg(Plot{"", {"t", "s"}, {"H", "A/m"}, {{"", {0, 2e-10}, {0, 3e6}}}});
    CHECK_THAT(svg, ContainsSubstring("t (ps)") && ContainsSubstring(">200<") && ContainsSubstring("H (1e6 A/m)"));
}

TEST_CASE("Series of any size, even constant, empty or with gaps, give finite coordinates") {
    test::Random random(12);
    for (int trial = 0; trial < 300; ++trial) {
        const double size = std::pow(10.0, random.real(-40, 40));
        const double spread = random.coin() ? 0 : std::pow(10.0, random.real(-18, 0));
        Series series;
        for (std::size_t i = random.integer(0, 4); i > 0; --i) {
            series.x.push_back(random.real(0, size));
            series.y.push_back(random.integer(0, 5) == 0 ? std::nan("") : size * (1 + spread * random.real(-1, 1)));
        }
        REQUIRE_THAT(to_svg(Plot{"", {"x", "m"}, {"y", "J"}, {series}}),
                     !ContainsSubstring("nan") && !ContainsSubstring("inf"));
    }
}

TEST_CASE("Nine series get nine colours") {
    const std::string svg = to_svg(Plot{.series = std::vector<Series>(9)});
    const std::string mark = "<g stroke=\"#";
    std::set<std::string> colours;
    for (std::size_t at = svg.find(mark); at != std::string::npos; at = svg.find(mark, at + 1))
        colours.insert(svg.substr(at + mark.size(), 6));
    CHECK(colours.size() == 9);
}
