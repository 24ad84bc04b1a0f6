#include <fmt/core.h>

#include <fieldkiln/io/case.hpp>
#include <numbers>

#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::io;

namespace {

Schema schema(const std::string& /*module*/) {
    return {
        {.path = "module", .type = Type::choice, .choices = {"demo"}, .required = true},
        {.path = "constants", .type = Type::constants},
        {.path = "layer", .type = Type::tables},
        {.path = "layer.alpha", .bound = Bound::positive, .unit = "1/m", .required = true},
        {.path = "layer.axis", .shape = {3}, .varies = expr::position_variables, .fallback = "[0, 0, 1]"},
        {.path = "time", .type = Type::table, .fallback = "{}"},
        {.path = "time.end", .fallback = "1", .alternatives = {"steps"}},
        {.path = "time.steps", .type = Type::integer, .alternatives = {"end"}},
        {.path = "time.marks", .shape = {any_length}},
    };
}

const std::string& sample() {
    static const std::string text = R"(module = "Demo"
[constants]
k = "2*half"
half = 0.5
n = [0, 1, 0]
[[layer]]
alpha = "k*pi"
axis = "x*n"
[[layer]]
alpha = 3
[time]
end = 2e-9
)";
    return text;
}

Case parse(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return {text, "demo.toml", schema, overrides};
}

}  // namespace

TEST_CASE("A case has its expressions evaluated and its defaults filled in") {
    const Case input = parse(sample());
    CHECK(input.choice("module") == "demo");
    CHECK(input.count("layer") == 2);
    CHECK(input.number("layer.0.alpha") == std::numbers::pi);
    CHECK(input.expression("layer.0.axis").entries[1].uses() == expr::only(expr::Variable::x));
    CHECK(input.numbers("layer.1.axis") == std::vector<double>{0, 0, 1});
    CHECK(parse("module = 'demo'").number("time.end") == 1);
}

TEST_CASE("A case saved on Windows reads the same") {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : sample()) saved += c == '\n' ? "\r\n\r\n" : std::string(1, c);
    CHECK(parse(saved).values() == parse(sample()).values());
}

TEST_CASE("Overrides reach list items, take bare strings, and displace an alternative") {
    const Case input = parse(sample(), {"layer.1.alpha=2*k", "time.steps = 1e3", "constants.n.1=4", "time.marks=7"});
    CHECK(input.number("layer.1.alpha") == 2);
    CHECK(input.integer("time.steps") == 1000);
    CHECK_FALSE(input.has("time.end"));
    CHECK(input.numbers("constants.n")[1] == 4);
    CHECK(input.numbers("time.marks") == std::vector<double>{7});
    for (const char* bad :
         {"time.end", "layer.2.alpha=1", "layer.alpha=1", "time.end=[1", "time.end.x.y=1", "=1", "time.ned=1"}) {
        CHECK_THROWS_WITH(parse(sample(), {bad}), ContainsSubstring("--set"));
    }
}

TEST_CASE("An error names the file, the line, the key and what was expected") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[[layer]]\nalpah = 1", "demo.toml:3: layer.0.alpah: unknown key; did you mean 'alpha'?"},
        {"[[layer]]\nalpha = -1", "demo.toml:3: layer.0.alpha: expected a positive number (1/m), got -1"},
        {"[[layer]]\nalpha = nan", "not finite"},
        {"[[layer]]\nalpha = true", "expected a positive number"},
        {"[[layer]]\nalpha = 'x'", "cannot depend on x"},
        {"[[layer]]", "demo.toml:2: layer.0.alpha: missing"},
        {"[layer]\nalpha = 1", "[[layer]]"},
        {"[[layer]]\nalpha = 1\naxis = [1, 2]", "expected 3 numbers"},
        {"steps = 4", "did you mean 'time.steps'?"},
        {"[time]\nsteps = 1.5", "whole number"},
        {"[time]\nsteps = 1\nend = 1", "not both"},
        {"[time]\nend = 1,5", "demo.toml:3: not valid TOML"},
        {"[constants]\npi = 3", "shadow"},
        {"[constants]\na = 'b'\nb = 'a'", "in terms of itself"},
        {"#" + std::string(max_case_bytes, ' '), "1 MiB"},
    };
    for (const auto& [text, message] : cases)
        CHECK_THROWS_WITH(parse("module = 'demo'\n" + text), ContainsSubstring(message));
    std::string deep;
    for (int i = 0; i < 200'000; ++i) deep += "a.";
    CHECK_THROWS_AS(parse(deep + "a = 1"), InputError);
}

TEST_CASE("A printed case reads back with every digit") {
    test::Random random(8);
    for (int trial = 0; trial < 200; ++trial) {
        const double value = random.real(-1, 1) * std::pow(10.0, random.real(-30, 30));
        const Case input = parse(sample(), {fmt::format("time.end={:.17e}", value)});
        const Case again = parse(input.to_toml());
        REQUIRE(again.number("time.end") == value);
        REQUIRE(again.values() == input.values());
    }
}

TEST_CASE("A case with random damage is read or refused, never worse") {
    test::Random random(9);
    int refused = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        std::string text = sample();
        text[random.integer(0, text.size() - 1)] = "[]\".=,\n0ax{"[random.integer(0, 10)];
        try {
            const std::string printed = parse(text).to_toml();
            CHECK(parse(printed).to_toml() == printed);
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 1000);
}
