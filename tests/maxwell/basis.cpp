#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/maxwell/model.hpp>

#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;

namespace {

// The coefficients of (a . at)^order are the products of the powers of a.
Matrix power_of_linear(int order, const mesh::Barycentric& a) {
    Matrix coefficients = Matrix::Ones(static_cast<Eigen::Index>(cell_nodes(order)), 1);
    for (const Powers& powers : powers_of(order)) {
        for (int i = 0; i < 4; ++i) coefficients.data()[node_of(powers)] *= std::pow(a[i], powers[i]);
    }
    return coefficients;
}

}  // namespace

TEST_CASE("The Bernstein basis holds and differentiates a power of a linear function", "[basis]") {
    const int order = GENERATE(range(1, max_order + 1));
    const mesh::Barycentric a{0.3, -1.1, 0.7, 1.9};
    const mesh::Barycentric at{0.1, 0.2, 0.3, 0.4};
    const double linear = 0.78;
    const Matrix values = values_at(order, std::span(&at, 1));
    const Matrix coefficients = power_of_linear(order, a);
    CHECK_THAT(values.sum(), WithinAbs(1, 1e-14));
    CHECK_THAT(values.lazyProduct(coefficients).sum(), WithinRel(std::pow(linear, order), 1e-13));
    for (int i = 0; i < 4; ++i) {
        const Matrix slope = derivative_matrix(order, i).lazyProduct(coefficients);
        CHECK_THAT(values.lazyProduct(slope).sum(), WithinRel(order * a[i] * std::pow(linear, order - 1), 1e-12));
    }
}

TEST_CASE("The mass, derivative and lift matrices integrate by parts", "[basis]") {
    const int order = GENERATE(range(1, max_order + 1));
    const Matrix mass = mass_matrix(order);
    CHECK_THAT(mass.sum(), WithinAbs(1, 1e-14));
    for (int edge = 1; edge < 4; ++edge) {
        // Along the edge from vertex 0, the integral of (u v)' is 3 times its mean on face 0, less that on the other.
        const Matrix weak = mass.lazyProduct(Matrix(derivative_matrix(order, edge) - derivative_matrix(order, 0)));
        Matrix rest = weak + weak.transpose();
        for (const int face : {0, edge})
            rest(Eigen::all, nodes_of_face(order, face)) -=
                (face == 0 ? 3 : -3) * Matrix(mass.lazyProduct(lift_matrix(order, face)));
        CHECK(rest.norm() < 1e-12);
    }
}

TEST_CASE("Two cells that meet by any turn have the same polynomials on their face", "[basis]") {
    const int order = GENERATE(1, 3, 6);
    const int face = GENERATE(range(0, 4));
    const int turn = GENERATE(range(0, 6));
    const std::array<double, 3> here{0.2, 0.3, 0.5};
    std::array<double, 3> there{};
    for (int i = 0; i < 3; ++i) there[mesh::turns[turn][i]] = here[i];
    const Matrix values = values_at(order, std::array{mesh::in_cell(3, here), mesh::in_cell(face, there)});
    const Matrix beyond = values(1, nodes_of_face(order, face, turn));
    CHECK((values(0, nodes_of_face(order, 3)) - beyond).norm() < 1e-14);
    CHECK_THAT(beyond.sum(), WithinAbs(1, 1e-14));
}
