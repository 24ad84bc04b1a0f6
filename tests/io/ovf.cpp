#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::io;
using boost::replace_all_copy;

namespace {

using Cells = std::array<std::size_t, 3>;
using Spacing = std::array<double, 3>;

constexpr std::array vector_files{"v1_text.omf",    "v1_binary4.omf", "v1_binary8.omf",       "v2_text.omf",
                                  "v2_binary4.omf", "v2_binary8.omf", "v2_irregular_text.omf"};

std::string sample(const std::string& name) {
    return runtime::read_file(FIELDKILN_SOURCE_DIR "/tests/data/ovf/" + name);
}

OvfField parse(const std::string& bytes) { return parse_ovf(bytes, "m.ovf"); }

/// The field that OOMMF was asked to save.
void check_sample(const OvfField& field, double tolerance = 1e-15) {
    REQUIRE(field.grid.cells == Cells{5, 3, 2});
    REQUIRE(field.values.size() == 90);
    CHECK(field.components == 3);
    for (std::size_t a = 0; a < 3; ++a)
        CHECK_THAT(field.grid.spacing[a], WithinRel(Spacing{2e-9, 3e-9, 5e-9}[a], 1e-15));
    for (int cell = 0; cell < 30; ++cell) {
        const std::array at{cell % 5, cell / 5 % 3, cell / 15};
        const std::array v{1.0 + at[0], -1.0 - at[1], 0.5 + at[2]};
        const double scale = cell == 29 ? 0 : 8e5 / std::hypot(v[0], v[1], v[2]);
        for (int c = 0; c < 3; ++c) REQUIRE_THAT(field.values[3 * cell + c], WithinAbs(scale * v[c], 8e5 * tolerance));
    }
}

/// Scalars in a box of 6 x 2 x 1 nm.
std::string point_list(const std::string& steps, const std::string& rows) {
    return fmt::format(
        "# OOMMF OVF 2.0\n# meshtype: irregular\n# meshunit: nm\n# valuedim: 1\n# pointcount: {}\n# xmin: -2\n"
        "# xmax: 4\n# ymin: 0\n# ymax: 2\n# zmin: 0\n# zmax: 1\n{}# Begin: Data Text\n{}# End: Data Text\n",
        std::ranges::count(rows, '\n'), steps, rows);
}

}  // namespace

TEST_CASE("Every form that OOMMF writes gives the field that it saved") {
    for (const std::string name : vector_files) {
        INFO(name);
        check_sample(parse(sample(name)), name.ends_with("4.omf") ? 0x1p-24 : 1e-15);
    }
    const OvfField energy = parse(sample("v2_scalar_binary8.oef"));
    CHECK(energy.components == 1);
    REQUIRE(energy.values.size() == 30);
    CHECK(energy.values.front() > 0);
    CHECK(energy.values.back() == 0);  // the empty cell
}

TEST_CASE("An OVF file reads the same as other programs and editors save it") {
    const std::string text = sample("v2_text.omf");
    check_sample(parse("\xEF\xBB\xBF" + text));
    check_sample(parse(boost::to_upper_copy(text)));
    for (const char* ending : {"\r\n", "\r", " \n\n\t", " ## a: note\n", "\n## End: nothing\n#\n"})
        check_sample(parse(replace_all_copy(text, "\n", ending)));
    check_sample(parse(replace_all_copy(text, " ", "\t ")));
    check_sample(parse(replace_all_copy(text, "\n 5", "\n +5")));
    // mumax3 starts no new line after binary data.
    check_sample(parse(replace_all_copy(sample("v2_binary8.omf"), "\n# End: Data", "# End: Data")));
    check_sample(parse(replace_all_copy(sample("v2_binary8.omf"), "Binary 8\n", "Binary 8\r\n")));
}

TEST_CASE("The mesh unit and the value multiplier are applied") {
    const std::string text = sample("v1_text.omf");
    const OvfField field = parse(replace_all_copy(text, "multiplier: 1", "multiplier: 0.5"));
    CHECK(field.values[0] == parse(text).values[0] / 2);
    CHECK_THAT(parse(replace_all_copy(text, "meshunit: m", "meshunit: um")).grid.spacing[1], WithinRel(3e-15, 1e-15));
}

TEST_CASE("A point list may come in any order, with gaps, and without step sizes") {
    for (const char* steps : {"# xstepsize: 2\n# ystepsize: 1\n# zstepsize: 1\n", ""}) {
        const OvfField field = parse(point_list(steps, "3 1.5 0.5 7\n1 0.5 0.5 8\n"));
        CHECK(field.grid.cells == Cells{3, 2, 1});
        CHECK(field.grid.spacing == Spacing{2e-9, 1e-9, 1e-9});
        CHECK(field.values == std::vector<double>{0, 8, 0, 0, 0, 7});
    }
}

TEST_CASE("A bad OVF file is refused with the place and the cause") {
    const std::string text = sample("v2_text.omf");
    const std::string binary = sample("v2_binary8.omf");
    const std::size_t data = binary.find("Binary 8\n") + 9;
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "m.ovf: the file is empty"},
        {"\xFF\xFE#", R"(m.ovf:1: not OVF 1.0 or 2.0 in ASCII or UTF-8)"},
        {replace_all_copy(text, "meshunit: m", "meshunit: inch"), "m.ovf:15: meshunit: expected m, cm"},
        {replace_all_copy(text, "# ynodes: 3\n", ""), "no ynodes"},
        {replace_all_copy(text, "ynodes: 3", "ynodes: 3\n# ynodes: 2"), "m.ovf:22: ynodes is given twice"},
        {replace_all_copy(text, "ynodes: 3", "ynodes: 2"), "promises 60 numbers, but there are 90"},
        {replace_all_copy(text, "ynodes: 3", "ynodes: -3"), "expected a whole number"},
        {replace_all_copy(text, "ystepsize: 3e-09", "ystepsize: 0"), "expected a positive number"},
        {replace_all_copy(text, "valuedim: 3", "valuedim: 2"), "expected 1 or 3"},
        {replace_all_copy(text, "533333.", "533333,"), "m.ovf:39: expected a finite number, got '533333,"},
        {replace_all_copy(text, "533333.33333333326", "nan"), "got 'nan'"},
        {replace_all_copy(text, "count: 1", "count: 2"), "each segment in its own file"},
        {text + text, "a second segment"},
        {replace_all_copy(text, "nodes: ", "nodes: 1000000000"), "but there are 90"},
        {replace_all_copy(binary, "nodes: ", "nodes: 1000000000"), "cut short"},
        {replace_all_copy(binary, "ynodes: 3", "ynodes: 2"), "expected '# End: Data' after 60 numbers"},
        {replace_all_copy(binary, "Binary 8", "Binary 2"), "got 'Data Binary 2'"},
        {std::string(binary).replace(data, 1, "?"), "check value"},
        {std::string(binary).replace(data + 8, 8, 8, '\xFF'), fmt::format("byte {}: expected a finite", data + 8)},
        {point_list("", "3 1.5 0.5 7\n0.5 0.5 0.5 8\n"), "point 2 at (0.5, 0.5, 0.5) is no centre"},
        {point_list("", "3 1.5 0.5 7\n3 1.5 0.5 8\n"), "given twice"},
        {point_list("# xstepsize: 2\n", "5 1.5 0.5 7\n"), "outside the box"},
        {point_list("# xstepsize: 4\n", "0 1.5 0.5 7\n"), "do not fill the box"},
        {point_list("# xstepsize: 1e-12\n", "3 1.5 0.5 7\n"), "less than 1%"},
    };
    for (const auto& [bytes, message] : cases) CHECK_THROWS_WITH(parse(bytes), ContainsSubstring(message));
}

TEST_CASE("An OVF file that ends before its data do is refused") {
    for (const char* name : vector_files) {
        const std::string bytes = sample(name);
        for (std::size_t size = 0; size <= bytes.find("# End: Data"); ++size)
            REQUIRE_THROWS_AS(parse(bytes.substr(0, size)), InputError);
    }
}

TEST_CASE("An OVF file with random damage gives a sound field or is refused") {
    test::Random random(21);
    for (const char* name : vector_files) {
        const std::string original = sample(name);
        for (int trial = 0; trial < 2000; ++trial) {
            std::string bytes = original;
            const char c =
                random.coin() ? "09e-.#: \n"[random.integer(0, 8)] : static_cast<char>(random.integer(0, 255));
            bytes.replace(random.integer(0, bytes.size()), random.integer(0, 2), random.integer(0, 2), c);
            try {
                const auto [grid, components, values] = parse(bytes);
                REQUIRE(values.size() == grid.cells[0] * grid.cells[1] * grid.cells[2] * components);
                REQUIRE(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }));
            } catch (const InputError& error) {
                REQUIRE(std::string(error.what()).starts_with("m.ovf:"));
            }
        }
    }
}

TEMPLATE_TEST_CASE("A written OVF file reads back with every bit", "", float, double) {
    const test::Scratch folder;
    test::Random random(22);
    for (int trial = 0; trial < 30; ++trial) {
        ImageGrid grid;
        for (std::size_t& cells : grid.cells) cells = random.integer(1, 7);
        for (double& spacing : grid.spacing) spacing = std::pow(10.0, random.real(-10, 0));
        std::vector<TestType> vectors(3 * grid.cells[0] * grid.cells[1] * grid.cells[2]);
        for (TestType& value : vectors) value = static_cast<TestType>(random.real(-1, 1));
        write_ovf<TestType>(folder / "m.ovf", grid, vectors, 2.5e-9);

        const std::string bytes = runtime::read_file(folder / "m.ovf");
        REQUIRE(bytes.find("# Desc: Total simulation time: 2.5e-09 s\n") != std::string::npos);
        const OvfField field = parse(bytes);
        REQUIRE(field.grid.cells == grid.cells);
        REQUIRE(field.grid.spacing == grid.spacing);
        REQUIRE(std::ranges::equal(field.values, vectors));
    }
}

TEST_CASE("A map gives the value of the cell that holds the point, and NaN outside") {
    const expr::Value map = to_expression({{{3, 2, 1}, {0.1, 2, 5}}, 1, {1, 2, 3, 4, 5, 6}});
    CHECK(map.shape.empty());
    expr::Evaluator at(map.entries);
    CHECK(at({0.15, 1, 2, 0})[0] == 2);
    CHECK(at({0.15, 3, -99, 0})[0] == 5);     // z has one cell
    CHECK(at({0.3 - 0.2, 0, 0, 0})[0] == 2);  // a face, rounded down
    CHECK(at({0.1 * 3, 4, 0, 0})[0] == 6);    // the far corner, rounded up
    CHECK(at({-1e-17, -1e-17, 0, 0})[0] == 1);
    CHECK(std::isnan(at({0.301, 1, 0, 0})[0]));
    CHECK(std::isnan(at({0.1, -0.01, 0, 0})[0]));

    const expr::Value vectors = to_expression({{{1, 1, 2}, {1, 1, 1}}, 3, {1, 2, 3, 4, 5, 6}});
    CHECK(vectors.shape == expr::Shape{3});
    CHECK(std::ranges::equal(expr::Evaluator(vectors.entries)({0, 0, 1.5, 0}), std::array{4, 5, 6}));
}
