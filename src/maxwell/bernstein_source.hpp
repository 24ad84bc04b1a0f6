#pragma once

#include <string>

namespace fieldkiln::maxwell {

/// OpenCL C that defines BERNSTEIN_RATE(Type): straight-line code for the curl and the four lifts of one order, at
/// about 25 operations for each unknown. It sets `rate[node]` from `of_next[vertex] NEXT(node) + of_last[vertex]
/// LAST(node)`, a component of the cross product of a gradient and a field, and from FLUX(face FACE_NODES + node of the
/// face).
[[nodiscard]] std::string bernstein_source(int order);

}  // namespace fieldkiln::maxwell
