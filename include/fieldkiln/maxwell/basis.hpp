// The Bernstein polynomials of a tetrahedron. A field's values on a face depend on the face's coefficients alone.
#pragma once

#include <Eigen/Core>
#include <array>
#include <span>
#include <vector>

#include <fieldkiln/mesh/quadrature.hpp>
#include <fieldkiln/mesh/tetrahedra.hpp>

namespace fieldkiln::maxwell {

/// Row by row, as the kernels read it.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The powers of the four barycentric coordinates.
using Powers = std::array<int, 4>;

[[nodiscard]] constexpr std::size_t cell_nodes(int order) { return (order + 1U) * (order + 2U) * (order + 3U) / 6; }
[[nodiscard]] constexpr std::size_t face_nodes(int order) { return (order + 1U) * (order + 2U) / 2; }

/// The polynomials of one degree, in the order of their coefficients. Those of face 3 come first.
[[nodiscard]] std::vector<Powers> powers_of(int order);
[[nodiscard]] std::size_t node_of(const Powers& powers);
/// The factor in front of the powers.
[[nodiscard]] double multinomial(const Powers& powers);

/// The cell's node for each node of a face, as a neighbour that meets it by `turn` lists them.
[[nodiscard]] std::vector<std::size_t> nodes_of_face(int order, int face, int turn = 0);

/// [point][node]
[[nodiscard]] Matrix values_at(int order, std::span<const mesh::Barycentric> points);

/// For a cell of unit volume.
[[nodiscard]] Matrix mass_matrix(int order);
[[nodiscard]] Matrix inverse_mass_matrix(int order);

/// [node][point]: the L2 projection of values at the points of a rule.
[[nodiscard]] Matrix projection_matrix(int order, const mesh::Quadrature<4>& rule);

/// The derivative by one barycentric coordinate, with the others fixed.
[[nodiscard]] Matrix derivative_matrix(int order, int coordinate);

/// [node][node of the face]: the inverse mass matrix times that of a face of unit area.
[[nodiscard]] Matrix lift_matrix(int order, int face);

/// One point for each node, near the Lobatto points of the edges, where interpolation is well conditioned.
[[nodiscard]] std::vector<mesh::Barycentric> interpolation_points(int order);

}  // namespace fieldkiln::maxwell
