// The Gaussian exp(-s^2 (x - x')^2) on one axis, averaged over x in one cell and x' in another. Lengths are in cells.
#pragma once

#include <array>
#include <cstddef>

namespace fieldkiln::llg {

/// Beyond s |x - x'| = reach, a Gaussian counts as zero: exp(-reach^2) = 4e-19.
inline constexpr double gaussian_reach = 6.5;

/// A value, and its first and second derivative by the offset.
using Derivatives = std::array<double, 3>;

/// The average for cells `offset` apart, summed over images `period` apart unless that is 0.
/// With a period, 0 <= offset < period. The parities about 0 and about half the period hold to the last bit.
[[nodiscard]] Derivatives cell_gaussian(double s, std::ptrdiff_t offset, std::ptrdiff_t period);

/// The number of cells between two that are `offset` apart, or between their nearest images.
[[nodiscard]] double cells_between(std::ptrdiff_t offset, std::ptrdiff_t period);

}  // namespace fieldkiln::llg
