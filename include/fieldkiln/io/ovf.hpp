// OOMMF's vector field format, which mumax3 and Ubermag use too.
#pragma once

#include <fieldkiln/expr/value.hpp>
#include <fieldkiln/io/vtk.hpp>
#include <string_view>

namespace fieldkiln::io {

struct OvfField {
    ImageGrid grid;              ///< in metres; where the file's box lies is not kept
    std::size_t components = 0;  ///< 1 or 3
    std::vector<double> values;  ///< [z][y][x][component], finite, with `valuemultiplier` applied
};

/// Reads OVF 1.0 or 2.0, text or binary, of one segment. The points of an irregular mesh must be centres of the cells
/// of a grid; cells without one are zero. Throws InputError with `name`, the line or byte, and the cause.
[[nodiscard]] OvfField parse_ovf(std::string_view bytes, const std::string& name);

/// Writes the unit vectors m, [z][y][x][component], as binary OVF 2.0 in the precision of `Real`.
template <class Real>
void write_ovf(const std::filesystem::path& file, const ImageGrid& grid, std::span<const Real> vectors, double time);

/// The scalar or vector of the cell that holds (x, y, z), and NaN outside the box. An axis of one cell has no ends.
[[nodiscard]] expr::Value to_expression(OvfField field);

}  // namespace fieldkiln::io
