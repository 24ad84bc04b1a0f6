#pragma once

#include <array>
#include <vector>

namespace fieldkiln::mesh {

/// Points inside a simplex, in barycentric coordinates, with positive weights that sum to 1.
template <std::size_t Vertices>
struct Quadrature {
    std::vector<std::array<double, Vertices>> points;
    std::vector<double> weights;
};

/// Exact for polynomials up to `degree`.
[[nodiscard]] Quadrature<2> line_quadrature(int degree);
[[nodiscard]] Quadrature<3> triangle_quadrature(int degree);
[[nodiscard]] Quadrature<4> tetrahedron_quadrature(int degree);

}  // namespace fieldkiln::mesh
