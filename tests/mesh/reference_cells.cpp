#include <cmath>
#include <fieldkiln/mesh/quadrature.hpp>
#include <fieldkiln/mesh/shape.hpp>
#include <ranges>

#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::mesh;

namespace {

// Dirichlet's integral: the mean of a product of powers of barycentric coordinates is d! prod p_i! / (d + sum p_i)!.
template <std::size_t Vertices>
void check_exact(const Quadrature<Vertices>& rule, int degree, test::Random& random) {
    std::array<int, Vertices> powers{};
    for (int i = 0; i < degree; ++i) ++powers[random.integer(0, Vertices - 1)];
    double exact = std::tgamma(Vertices) / std::tgamma(static_cast<double>(Vertices) + degree);
    for (const int power : powers) exact *= std::tgamma(power + 1);
    double sum = 0;
    for (std::size_t q = 0; q < rule.weights.size(); ++q) {
        double term = rule.weights[q];
        for (std::size_t i = 0; i < Vertices; ++i) term *= std::pow(rule.points[q][i], powers[i]);
        sum += term;
    }
    CHECK_THAT(sum, WithinRel(exact, 1e-12));
    CHECK(std::ranges::min(rule.weights) > 0);
    CHECK(std::ranges::min(rule.points | std::views::join) > 0);
}

}  // namespace

TEST_CASE("Quadrature on simplices is exact up to its degree") {
    test::Random random(5);
    for (int trial = 0; trial < 400; ++trial) {
        const int degree = trial % 20;
        check_exact(line_quadrature(degree), degree, random);
        check_exact(triangle_quadrature(degree), degree, random);
        check_exact(tetrahedron_quadrature(degree), degree, random);
    }
}

TEST_CASE("A shape function is 1 at its node and 0 at the others, and its gradient is its slope") {
    const Shape shape =
        GENERATE(Shape::line, Shape::triangle, Shape::quadrangle, Shape::tetrahedron, Shape::hexahedron);
    const int order = GENERATE(1, 2);
    const std::vector<Point> nodes = reference_nodes(shape, order);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto functions = shape_functions(shape, order, nodes[i]);
        for (std::size_t j = 0; j < nodes.size(); ++j) CHECK(functions[j].value == (i == j ? 1 : 0));
        // Along an axis they are at most quadratic, so a central difference is exact.
        for (int axis = 0; axis < 3; ++axis) {
            const auto value = [&](double step) {
                Point at{0.1, 0.2, 0.3};
                at[axis] += step;
                return shape_functions(shape, order, at)[i];
            };
            CHECK_THAT(value(0).gradient[axis], WithinAbs(value(0.5).value - value(-0.5).value, 1e-14));
        }
    }
}
