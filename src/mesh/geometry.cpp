// The map from barycentric coordinates to space.
#include <fieldkiln/mesh/tetrahedra.hpp>

#include "vectors.hpp"

namespace fieldkiln::mesh {

StraightCell Tetrahedra::straight(Index cell) const {
    const auto [origin, first, second, third] = vertices(cell);
    const Point a = first - origin;
    const Point b = second - origin;
    const Point c = third - origin;
    const double six_volumes = determinant(a, b, c);
    const double inverse = 1 / six_volumes;
    const Point along_a = inverse * cross(b, c);
    const Point along_b = inverse * cross(c, a);
    const Point along_c = inverse * cross(a, b);
    return {{-1 * (along_a + along_b + along_c), along_a, along_b, along_c}, std::abs(six_volumes) / 6};
}

std::array<Point, 6> Tetrahedra::bulges(Index cell) const {
    return curved(cell) ? bulges_[bulge_index_[cell]] : std::array<Point, 6>{};
}

Point Tetrahedra::position(const Location& location) const {
    const auto& [cell, at] = location;
    const std::array<Point, 4> corners = vertices(cell);
    Point offset{};
    for (int i = 1; i < 4; ++i) offset += at[i] * (corners[i] - corners[0]);
    for (std::size_t edge = 0; curved(cell) && edge < edges.size(); ++edge)
        offset += 4 * at[edges[edge][0]] * at[edges[edge][1]] * bulges_[bulge_index_[cell]][edge];
    return corners[0] + offset;
}

Matrix3 Tetrahedra::deformation(const Location& location) const {
    const auto& [cell, at] = location;
    Matrix3 result{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    if (!curved(cell)) return result;
    const std::array<Point, 4> gradients = straight(cell).gradients;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        const auto [i, j] = edges[edge];
        const Point slope = 4 * (at[i] * gradients[j] + at[j] * gradients[i]);
        for (int row = 0; row < 3; ++row) result[row] += bulges_[bulge_index_[cell]][edge][row] * slope;
    }
    return result;
}

// Nanson's formula: the straight face's normal times the cofactors of the deformation.
Point Tetrahedra::area_normal(Face face, const Barycentric& at) const {
    const StraightCell cell = straight(face.cell);
    const Point normal = -3 * cell.volume * cell.gradients[face.face];
    const auto [x, y, z] = deformation({face.cell, at});
    return {determinant(normal, y, z), determinant(x, normal, z), determinant(x, y, normal)};
}

}  // namespace fieldkiln::mesh
