#include <fieldkiln/mesh/shape.hpp>

#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

struct Description {
    std::string_view plural;
    int dimension;
    bool simplex;
    std::size_t vertices;
    std::string_view nodes;  ///< of second order, vertices first: x, y and z in halves, and a space
};

constexpr std::array<Description, 6> descriptions{{
    {"points", 0, true, 1, "000 "},
    {"lines", 1, true, 2, "000 200 100 "},
    {"triangles", 2, true, 3, "000 200 020 100 110 010 "},
    {"quadrangles", 2, false, 4, "000 200 220 020 100 210 120 010 110 "},
    {"tetrahedra", 3, true, 4, "000 200 020 002 100 110 010 001 011 101 "},
    {"hexahedra", 3, false, 8,
     "000 200 220 020 002 202 222 022 100 010 001 210 201 120 221 021 102 012 212 122 110 101 011 211 121 112 111 "},
}};

const Description& describe(Shape shape) { return descriptions.at(static_cast<std::size_t>(shape)); }

/// Affine functions that are 0 on one side of the reference cell and 1 at the vertices opposite.
std::vector<ShapeFunction> distances_from_sides(const Description& shape, const Point& at) {
    std::vector<ShapeFunction> distances;
    ShapeFunction slanted{1};
    for (int axis = 0; axis < shape.dimension; ++axis) {
        Point along{};
        along[axis] = 1;
        distances.push_back({at[axis], along});
        if (!shape.simplex) distances.push_back({1 - at[axis], -1 * along});
        slanted = {slanted.value - at[axis], slanted.gradient - along};
    }
    if (shape.simplex) distances.push_back(slanted);
    return distances;
}

}  // namespace

int dimension_of(Shape shape) { return describe(shape).dimension; }

std::size_t node_count(Shape shape, int order) {
    return order == 1 ? describe(shape).vertices : describe(shape).nodes.size() / 4;
}

std::string_view plural_name(Shape shape) { return describe(shape).plural; }

std::vector<Point> reference_nodes(Shape shape, int order) {
    std::vector<Point> nodes(node_count(shape, order));
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (std::size_t i = 0; i < 3; ++i) nodes[node][i] = (describe(shape).nodes[4 * node + i] - '0') / 2.0;
    }
    return nodes;
}

// A node's function is the product of those that vanish on each plane of nodes between it and a side.
std::vector<ShapeFunction> shape_functions(Shape shape, int order, const Point& at) {
    const std::vector<ShapeFunction> here = distances_from_sides(describe(shape), at);
    std::vector<ShapeFunction> functions;
    for (const Point& node : reference_nodes(shape, order)) {
        const std::vector<ShapeFunction> there = distances_from_sides(describe(shape), node);
        ShapeFunction& product = functions.emplace_back(ShapeFunction{1});
        for (std::size_t side = 0; side < here.size(); ++side) {
            for (int plane = 0; plane < order * there[side].value; ++plane) {
                const double factor = (order * here[side].value - plane) / (plane + 1);
                const double slope = order / (plane + 1.0);
                product = {product.value * factor,
                           factor * product.gradient + product.value * slope * here[side].gradient};
            }
        }
    }
    return functions;
}

}  // namespace fieldkiln::mesh
