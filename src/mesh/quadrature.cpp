#include <fieldkiln/mesh/quadrature.hpp>

#include <Eigen/Eigenvalues>
#include <cmath>

#include "symmetric_rules.hpp"

namespace fieldkiln::mesh {
namespace {

// Gauss's rule on [0, 1] for the weight (1 - x)^power, from the eigenvectors of Jacobi's recurrence (Golub and Welsch).
Quadrature<2> gauss_jacobi(int count, double power) {
    Eigen::VectorXd diagonal(count);
    Eigen::VectorXd beside(count - 1);
    diagonal[0] = -power / (power + 2);
    for (int n = 1; n < count; ++n) {
        const double sum = 2 * n + power;
        diagonal[n] = -power * power / (sum * (sum + 2));
        beside[n - 1] = 2 * n * (n + power) / (sum * std::sqrt(sum * sum - 1));
    }
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal, beside);
    Quadrature<2> rule;
    for (int i = 0; i < count; ++i) {
        const double x = (1 + solver.eigenvalues()[i]) / 2;
        rule.points.push_back({1 - x, x});
        rule.weights.push_back(std::pow(solver.eigenvectors()(0, i), 2));
    }
    return rule;
}

// Stroud's conical product: copies of a rule for the base, shrunk towards one more vertex.
template <std::size_t Vertices>
Quadrature<Vertices + 1> cone_over(const Quadrature<Vertices>& base, int degree) {
    const Quadrature<2> heights = gauss_jacobi(degree / 2 + 1, Vertices - 1);
    Quadrature<Vertices + 1> rule;
    for (std::size_t h = 0; h < heights.points.size(); ++h) {
        for (std::size_t b = 0; b < base.points.size(); ++b) {
            auto& point = rule.points.emplace_back();
            for (std::size_t i = 0; i < Vertices; ++i) point[i] = heights.points[h][0] * base.points[b][i];
            point[Vertices] = heights.points[h][1];
            rule.weights.push_back(heights.weights[h] * base.weights[b]);
        }
    }
    return rule;
}

}  // namespace

Quadrature<2> line_quadrature(int degree) { return gauss_jacobi(degree / 2 + 1, 0); }

Quadrature<3> triangle_quadrature(int degree) { return cone_over(line_quadrature(degree), degree); }

Quadrature<4> tetrahedron_quadrature(int degree) {
    const Quadrature<4> conical = cone_over(triangle_quadrature(degree), degree);
    const auto symmetric = symmetric_rule(degree);
    return symmetric && symmetric->points.size() < conical.points.size() ? *symmetric : conical;
}

}  // namespace fieldkiln::mesh
