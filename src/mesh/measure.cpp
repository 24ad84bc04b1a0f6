#include <fieldkiln/mesh/quadrature.hpp>
#include <fieldkiln/mesh/shape.hpp>

#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

/// Quadrature points of the reference cell, with weights that sum to its measure.
using Rule = std::vector<std::pair<Point, double>>;

template <std::size_t Vertices>
Rule simplex_rule(const Quadrature<Vertices>& quadrature, double size) {
    Rule rule;
    for (std::size_t q = 0; q < quadrature.weights.size(); ++q) {
        Point point{};
        std::copy_n(quadrature.points[q].begin() + 1, Vertices - 1, point.begin());
        rule.emplace_back(point, size * quadrature.weights[q]);
    }
    return rule;
}

Rule rule_for(Shape shape, int degree) {
    if (shape == Shape::triangle) return simplex_rule(triangle_quadrature(degree), 1.0 / 2);
    if (shape == Shape::tetrahedron) return simplex_rule(tetrahedron_quadrature(degree), 1.0 / 6);
    const Quadrature<2> line = line_quadrature(degree);
    Rule rule{{Point{}, 1}};
    for (int axis = 0; axis < dimension_of(shape); ++axis) {
        Rule product;
        for (auto [point, weight] : rule) {
            for (std::size_t q = 0; q < line.weights.size(); ++q) {
                point[axis] = line.points[q][1];
                product.emplace_back(point, weight * line.weights[q]);
            }
        }
        rule = std::move(product);
    }
    return rule;
}

/// Volumes are polynomials. Curved lengths and areas are not, and need many points.
int degree_for(const Elements& elements) {
    if (dimension_of(elements.shape) == 3) return 3 * elements.order - 1;
    return elements.order == 1 && elements.shape != Shape::quadrangle ? 0 : 19;
}

double spanned(const std::array<Point, 3>& tangents, int dimension) {
    switch (dimension) {
        case 0: return 1;
        case 1: return norm(tangents[0]);
        case 2: return norm(cross(tangents[0], tangents[1]));
        default: return std::abs(determinant(tangents[0], tangents[1], tangents[2]));
    }
}

}  // namespace

double measure(const Mesh& mesh, const Group& group) {
    const Elements& elements = mesh.elements.at(group.dimension);
    double total = 0;
    for (const auto& [point, weight] : rule_for(elements.shape, degree_for(elements))) {
        const std::vector<ShapeFunction> functions = shape_functions(elements.shape, elements.order, point);
        for (const Index element : group.elements) {
            const Index* nodes = &elements.nodes[element * functions.size()];
            std::array<Point, 3> tangents{};
            for (std::size_t n = 1; n < functions.size(); ++n) {
                const Point offset = mesh.nodes[nodes[n]] - mesh.nodes[nodes[0]];
                for (int axis = 0; axis < 3; ++axis) tangents[axis] += functions[n].gradient[axis] * offset;
            }
            total += weight * spanned(tangents, group.dimension);
        }
    }
    return total;
}

}  // namespace fieldkiln::mesh
