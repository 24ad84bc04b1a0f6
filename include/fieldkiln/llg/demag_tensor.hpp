// The demagnetising tensor of uniformly magnetised box cells (Newell, Williams and Dunlop 1993), in real space.
#pragma once

#include <array>
#include <cstddef>
#include <fieldkiln/llg/model.hpp>
#include <vector>

namespace fieldkiln::llg {

using SymmetricTensor = std::array<double, 6>;  // xx, yy, zz, xy, xz, yz

/// N between two cells `offset` cells apart, so that H = -N M.
[[nodiscard]] SymmetricTensor cell_tensor(const Vector& cell_size, const std::array<std::ptrdiff_t, 3>& offset);

/// N at every offset from 0 to cells - 1: one array [z][y][x] per component, with all images along periodic axes summed
/// in. A component that is zero throughout (odd along an axis of one cell) is an empty array.
/// With three periodic axes the mean field is zero: N sums to zero over the box.
[[nodiscard]] std::array<std::vector<double>, 6> demag_tensor(const Grid& grid);

}  // namespace fieldkiln::llg
