// Lagrange elements of first and second order, with nodes in Gmsh's order.
// The reference cell is the unit cube of the shape's dimension, or the simplex at its corner.
#pragma once

#include <fieldkiln/mesh/mesh.hpp>

namespace fieldkiln::mesh {

[[nodiscard]] int dimension_of(Shape shape);
[[nodiscard]] std::size_t node_count(Shape shape, int order);
/// "tetrahedra"
[[nodiscard]] std::string_view plural_name(Shape shape);

[[nodiscard]] std::vector<Point> reference_nodes(Shape shape, int order);

struct ShapeFunction {
    double value = 0;
    Point gradient{};
};

/// For each node, the function that is 1 there and 0 at the others, at a point of the reference cell.
[[nodiscard]] std::vector<ShapeFunction> shape_functions(Shape shape, int order, const Point& at);

}  // namespace fieldkiln::mesh
