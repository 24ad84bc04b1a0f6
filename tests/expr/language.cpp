#include <fmt/core.h>

#include <cmath>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/expr/opencl.hpp>
#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/runtime/kernel.hpp>
#include <numbers>

#include <fmt/core.h>
#include <regex>

#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::expr;

namespace {

constexpr Point here{0.3, 0.7, 1.1, 2};

Scalar scalar(const std::string& text) { return parse(text, {all_variables}).entries.at(0); }
double at(const Scalar& expression, const Point& point = here) { return Evaluator({&expression, 1})(point)[0]; }

/// A smooth, bounded formula of the four variables.
std::string random_formula(test::Random& random, int depth) {
    if (depth == 0)
        return random.coin() ? std::string(1, "xyzt"[random.integer(0, 3)])
                             : fmt::format("{:.3f}", random.real(0.1, 2));
    constexpr std::array forms{"({} + {})",
                               "({} - {})",
                               "({} * {})",
                               "({} / (2 + sin({})))",
                               "hypot({}, 3 + cos({}))",
                               "atan2({}, 2 + tanh({}))",
                               "(2 + erf({}))**tanh({})",
                               "(log(2 + sin({})) - exp(atan({})))",
                               "(asin(sin({})/2) * acos(cos({})/2))",
                               "(sinh(sin({})) + cosh(cos({})))",
                               "(sqrt(1 + ({})^2) * tan(tanh({})))",
                               "(log10(3 + cos({})) * abs(2 + sin({})))"};
    const std::string first = random_formula(random, depth - 1);
    const std::string second = random_formula(random, depth - 1);
    return fmt::format(fmt::runtime(forms[random.integer(0, forms.size() - 1)]), first, second);
}

}  // namespace

TEST_CASE("Operators bind as in Python, and UFL's names work too") {
    const std::vector<std::pair<std::string, double>> cases{
        {"1 + 2*3 - 4/8", 6.5},
        {"-2**2", -4},
        {"2**-1", 0.5},
        {"2^3^2", 512},
        {"8/4/2", 1},
        {"-7 % 3", 2},
        {".5e1 + 1.", 6},
        {"2*pi", 2 * std::numbers::pi},
        {"x < y and not y > z", 1},
        {"0 < x < 0.2", 0},
        {"0 < x <= y < z", 1},
        {"x == y or t != 2", 0},
        {"And(lt(x, y), ge(t, 2))", 1},
        {"ln(exp(t)) + log(1)", 2},
        {"conditional(x > y, 1, 5)", 5},
        {"max(x, z, y)", 1.1},
        {"x[0] + x[2]", 1.4},
        {"hypot(3, 4)", 5},
        {"sign(-x) + floor(z) + ceil(z)", 2},
        {"dot([1, 2], (3, 4))", 11},
        {"cross([1, 0, 0], [0, 2, 0])[2]", 2},
        {"([[1, 2], [3, 4]] * [1, 1])[1]", 7},
        {"[[1, 2], [3, 4]][1, 0]", 3},
        {"norm(2*[3, 4] - [3, 4])", 5},
        {"min_value(x, y)", 0.3},
        {"sinc(t - 2) + sinc(pi/2)", 1 + 2 / std::numbers::pi},
    };
    for (const auto& [text, expected] : cases) {
        CAPTURE(text);
        CHECK_THAT(at(scalar(text)), WithinAbs(expected, 1e-15));
    }
    CHECK(std::isnan(at(scalar("min(sqrt(-x), 1)"))));
    CHECK(std::isnan(at(scalar("max(1, sqrt(-x))"))));
}

TEST_CASE("Constant parts fold, and an expression knows its variables") {
    CHECK(scalar("2*(3 + 4) + 0*x").is(14));
    CHECK(scalar("sin(t) + y").uses() == (only(Variable::t) | only(Variable::y)));
    CHECK(parse("k * [1, 2, 3]", {0, {"k"}, [](const std::string&) { return Scalar(2); }}).entries[2].is(6));
}

TEST_CASE("Errors name the cause and the column") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"1 + * 2", "column 5"},
        {"sqr(2)", "did you mean 'sqrt'"},
        {"(1 + 2", "expected ')'"},
        {"1,5", "decimals take a point"},
        {"2 x", "expected an operator"},
        {"[1, 2] + [1, 2, 3]", "2 values and 3 values"},
        {"[1, 2][2]", "no index 2"},
        {"sin(1, 2)", "takes 1 argument"},
        {"1e999", "range"},
        {"", "expected a number"},
        {"x", "cannot depend on x"},
        {"1; } kernel void k() {", "expected an operator"},
        {std::string(101, '(') + "1", "nested more than"},
        {std::string(30'000, '-') + "1", "nested more than"},
        {std::string(max_length + 1, '1'), "longer than"},
    };
    for (const auto& [text, message] : cases) CHECK_THROWS_WITH(parse(text), ContainsSubstring(message));
    std::string chain = "x";
    for (std::size_t i = 0; i <= max_depth; ++i) chain += "+x";
    CHECK_THROWS_WITH(scalar(chain), ContainsSubstring("in a row"));
    for (const char* name : {"pi", "x", "sin", "and", "2a", "a-b"}) CHECK_FALSE(can_name_constant(name));
    CHECK(can_name_constant("k_0"));
}

TEST_CASE("Any text either parses or is refused as a syntax error") {
    test::Random random(2);
    constexpr std::array pieces{"x", "t", "1",  "2.5", "(",     ")",    "[",   "]",   ",",   "+",
                                "-", "*", "**", "<",   " and ", "not ", "sin", "dot", "max", "\xff"};
    int parsed = 0;
    for (int trial = 0; trial < 20'000; ++trial) {
        std::string text;
        for (std::size_t i = random.integer(1, 8); i > 0; --i) text += pieces[random.integer(0, pieces.size() - 1)];
        try {
            parsed += parse(text, {all_variables}).entries.empty() ? 0 : 1;
        } catch (const SyntaxError&) {
            continue;
        }
    }
    CHECK(parsed > 100);
}

TEST_CASE("Derivatives agree with central differences, and a reused evaluator with a fresh one") {
    test::Random random(3);
    for (int trial = 0; trial < 300; ++trial) {
        const std::string text = random_formula(random, 3);
        CAPTURE(text);
        const Scalar f = scalar(text);
        const std::size_t variable = random.integer(0, 3);
        Evaluator reused({&f, 1});
        Point point = here;
        point[variable] += 1e-5;
        const double above = reused(point)[0];
        point[variable] -= 2e-5;
        const double below = reused(point)[0];
        CHECK(below == at(f, point));
        const double slope = at(derivative(f, static_cast<Variable>(variable)));
        CHECK_THAT((above - below) / 2e-5,
                   WithinAbs(slope, 1e-6 * (1 + std::abs(slope))));  // h^2 times a third derivative
    }
    CHECK(at(derivative(scalar("max(x, y)*min(x, y) + conditional(x < y, 3*x, 0) + (5*x) % 1"), Variable::x)) ==
          0.7 + 3 + 5);
}

TEMPLATE_TEST_CASE("Emitted OpenCL C computes what the host does", "[small]", float, double) {
    using Real = TestType;
    test::Random random(4);
    std::string text =
        "conditional(x < y and not y == z or x != 1, max(x, y, -z), min(x, 1)) + sign(x)*floor(z)*ceil(y) + z % y + (x "
        "<= y)";
    for (int i = 0; i < 12; ++i) text += " + " + random_formula(random, 2);
    // Only what mixes position and time reaches the device.
    const Scalar f = scalar(std::regex_replace(text, std::regex("\\b[xyz]\\b"), "($& + (t - t))"));
    const OpenClFunction function = to_opencl(f, "f");
    const std::string source =
        function.source + fmt::format(
                              "kernel void run(global real* out, global const real* p) {{ real own[{0}]; "
                              "for (int i = 0; i < {0}; ++i) own[i] = p[i]; out[0] = f(out, 1, own); }}",
                              function.parameters.size());
    runtime::Device& device = test::device();
    const auto uploaded = [&](const std::vector<Scalar>& parts) {
        runtime::Buffer<Real> buffer(device, "parts", parts.size());
        Evaluator evaluate(parts);
        const auto values = evaluate(here);
        buffer.upload(std::vector<Real>(values.begin(), values.end()));
        return buffer;
    };
    runtime::Buffer<Real> out = uploaded(function.fields);
    runtime::Kernel<runtime::InOut<Real>, runtime::In<Real>>(device.build<Real>({{{"expression", source}}}), "run")(
        {}, out, uploaded(function.parameters));
    CHECK_THAT(out.download()[0],
               WithinAbs(at(f), 500 * std::numeric_limits<Real>::epsilon()));  // a hundred operations
}

TEST_CASE("The parts of position alone and of time alone stay on the host, so changing them changes no source") {
    const OpenClFunction first = to_opencl(scalar("1.5*x + sin(1e9*t)"), "f");
    CHECK(first.source == to_opencl(scalar("hypot(y, -7*x) + exp(t)"), "f").source);
    REQUIRE(first.fields.size() == 1);
    REQUIRE(first.parameters.size() == 1);
    CHECK(at(first.fields[0]) == 1.5 * here[0]);
    CHECK(at(first.parameters[0]) == std::sin(2e9));
}
