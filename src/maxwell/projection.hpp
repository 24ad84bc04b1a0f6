#pragma once

#include "part.hpp"

namespace fieldkiln::maxwell {

/// Writes the L2 projection of a function into the owned cells, and returns its unit in V/m: a power of two near the
/// larger of `least` and the function's size.
template <class Real>
[[nodiscard]] double project_onto(Buffer<Real>& fields, const Part& part, const FieldFunctions& make, double least);

/// The power of two at or below `size`, or 1 if there is none.
[[nodiscard]] double unit_for(double size);

}  // namespace fieldkiln::maxwell
