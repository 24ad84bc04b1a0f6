// Snapshots for ParaView of fields that are polynomials in each tetrahedron: VTK XML unstructured grids.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace fieldkiln::io {

/// The barycentric coordinates of the nodes of a Lagrange tetrahedron, in VTK's order.
[[nodiscard]] std::vector<std::array<double, 4>> lagrange_nodes(int order);

/// Sets arrays[0] to the positions of the nodes of `count` cells from `first` on, and each further array to one field,
/// as [cell][node][component]. Seen from vertex 3, vertices 0, 1 and 2 run anticlockwise.
template <class Real>
using FillCells = std::function<void(std::size_t first, std::size_t count, std::span<std::vector<Real>> arrays)>;

/// Writes a vector field for each name, a few cells at a time and in order. Cells share no nodes. Names hold no markup.
template <class Real>
void write_lagrange_cells(const std::filesystem::path& file, int order, std::size_t cells,
                          const std::vector<std::string>& names, const FillCells<Real>& fill);

}  // namespace fieldkiln::io
