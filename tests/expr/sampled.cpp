#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/expr/parse.hpp>

#include "support/catch.hpp"

using namespace fieldkiln::expr;

namespace {

Scalar with_map(const std::string& text, Variables variables = all_variables) {
    const Scalar map = Scalar::sampled([](double x, double y, double z) { return x + 10 * y + 100 * z; });
    return parse(text, {variables, {"k"}, [&](const std::string&) { return Value(map); }}).entries.at(0);
}

}  // namespace

TEST_CASE("Sampled data follow the position, and outlive their expression in an evaluator") {
    Evaluator evaluate(std::array{with_map("k * t + k"), with_map("k")});
    CHECK(evaluate({1, 2, 3, 1})[0] == 642);
    CHECK(evaluate({1, 2, 3, 2})[0] == 963);
    CHECK(evaluate({1, 2, 4, 2})[1] == 421);
}

TEST_CASE("Sampled data fold as a variable does, and count as flat") {
    CHECK(with_map("sin(k)").uses() == position_variables);
    CHECK(with_map("1 * k + 0").op() == Op::sampled);
    CHECK(with_map("0 * k").is(0));
    CHECK(derivative(with_map("exp(k)"), Variable::x).is(0));
    CHECK(derivative(with_map("k * y"), Variable::y).op() == Op::sampled);
}

TEST_CASE("A map is refused where position is") {
    for (const Variables allowed : {0U, only(Variable::t)})
        CHECK_THROWS_WITH(with_map("2 * k", allowed),
                          ContainsSubstring("'k' is a map") && ContainsSubstring("column 5"));
}
