#include <fieldkiln/maxwell/basis.hpp>

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace fieldkiln::maxwell {
namespace {

double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

int degree_of(const Powers& powers) { return std::reduce(powers.begin(), powers.end()); }

// The mean of the product of two polynomials over a simplex of this dimension.
double mean_product(const Powers& a, const Powers& b, int dimension) {
    const Powers sum{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
    const int degree = degree_of(sum);
    return multinomial(a) * multinomial(b) / multinomial(sum) * factorial(degree) * factorial(dimension) /
           factorial(degree + dimension);
}

double lobatto_point(int index, int order) {
    if (order == 0) return 0.5;
    double x = -std::cos(std::numbers::pi * index / order);
    for (int iteration = 0; iteration < 20; ++iteration) {
        double lower = 1;
        double legendre = x;
        for (int n = 1; n < order; ++n)
            lower = std::exchange(legendre, ((2 * n + 1) * x * legendre - n * lower) / (n + 1));
        x -= (x * legendre - lower) / ((order + 1) * legendre);
    }
    return (1 + x) / 2;
}

// A weighted mean of the like points of the facets (Isaac's recursive nodes).
std::vector<double> recursive_point(const std::vector<int>& powers) {
    if (powers.size() == 1) return {1};
    const int order = std::reduce(powers.begin(), powers.end());
    std::vector<double> point(powers.size());
    double total = 0;
    for (std::size_t i = 0; i < powers.size(); ++i) {
        std::vector<int> rest = powers;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
        const double weight = lobatto_point(order - powers[i], order);
        const std::vector<double> on_facet = recursive_point(rest);
        for (std::size_t j = 0; j < rest.size(); ++j) point[j + (j >= i ? 1 : 0)] += weight * on_facet[j];
        total += weight;
    }
    for (double& coordinate : point) coordinate /= total;
    return point;
}

template <class Entry>
Matrix tabulate(std::size_t rows, std::size_t columns, const Entry& entry) {
    Matrix matrix(rows, columns);
    for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
        for (Eigen::Index j = 0; j < matrix.cols(); ++j) matrix(i, j) = entry(i, j);
    }
    return matrix;
}

}  // namespace

double multinomial(const Powers& powers) {
    double value = factorial(degree_of(powers));
    for (const int power : powers) value /= factorial(power);
    return value;
}

std::vector<Powers> powers_of(int order) {
    std::vector<Powers> all;
    for (int d = 0; d <= order; ++d) {
        for (int c = 0; c + d <= order; ++c) {
            for (int b = 0; b + c + d <= order; ++b) all.push_back({order - b - c - d, b, c, d});
        }
    }
    return all;
}

std::size_t node_of(const Powers& powers) {
    const int order = degree_of(powers);
    const int layer = order - powers[3];
    return cell_nodes(order) - cell_nodes(layer) + face_nodes(layer) - face_nodes(layer - powers[2]) + powers[1];
}

std::vector<std::size_t> nodes_of_face(int order, int face, int turn) {
    const std::vector<Powers> all = powers_of(order);
    std::vector<std::size_t> nodes;
    for (const Powers& listed : std::span(all).first(face_nodes(order))) {
        Powers own{};
        for (int i = 0; i < 3; ++i) {
            const int vertex = mesh::turns[turn][i];
            own[vertex + (vertex >= face ? 1 : 0)] = listed[i];
        }
        nodes.push_back(node_of(own));
    }
    return nodes;
}

Matrix values_at(int order, std::span<const mesh::Barycentric> points) {
    const std::vector<Powers> all = powers_of(order);
    return tabulate(points.size(), all.size(), [&](auto point, auto node) {
        double value = multinomial(all[node]);
        for (int i = 0; i < 4; ++i) {
            for (int power = 0; power < all[node][i]; ++power) value *= points[point][i];
        }
        return value;
    });
}

Matrix mass_matrix(int order) {
    const std::vector<Powers> all = powers_of(order);
    return tabulate(all.size(), all.size(), [&](auto i, auto j) { return mean_product(all[i], all[j], 3); });
}

Matrix inverse_mass_matrix(int order) {
    const Matrix mass = mass_matrix(order);
    return mass.llt().solve(Matrix::Identity(mass.rows(), mass.cols()));
}

Matrix projection_matrix(int order, const mesh::Quadrature<4>& rule) {
    const Matrix values = values_at(order, rule.points);
    return inverse_mass_matrix(order) * tabulate(values.cols(), values.rows(), [&](auto node, auto point) {
               return values(point, node) * rule.weights[point];
           });
}

Matrix derivative_matrix(int order, int coordinate) {
    const std::vector<Powers> all = powers_of(order);
    return tabulate(all.size(), all.size(), [&](auto row, auto column) {
        double entry = 0;
        for (int i = 0; i < 4; ++i) {
            Powers moved = all[row];
            --moved[i];
            ++moved[coordinate];
            if (moved == all[column]) entry += all[row][i];
        }
        return entry;
    });
}

Matrix lift_matrix(int order, int face) {
    const std::vector<Powers> all = powers_of(order);
    const std::vector<std::size_t> nodes = nodes_of_face(order, face);
    return inverse_mass_matrix(order) * tabulate(all.size(), nodes.size(), [&](auto i, auto j) {
               return all[i][face] == 0 ? mean_product(all[i], all[nodes[j]], 2) : 0;
           });
}

std::vector<mesh::Barycentric> interpolation_points(int order) {
    std::vector<mesh::Barycentric> points;
    for (const Powers& powers : powers_of(order)) {
        const std::vector<double> point = recursive_point({powers.begin(), powers.end()});
        points.push_back({point[0], point[1], point[2], point[3]});
    }
    return points;
}

}  // namespace fieldkiln::maxwell
