#pragma once

#include <fieldkiln/mesh/mesh.hpp>

namespace fieldkiln::mesh {

/// The places of `elements`, in the order in which a Hilbert curve passes their centres.
[[nodiscard]] std::vector<Index> locality_order(const std::vector<Point>& nodes, const Elements& elements);

}  // namespace fieldkiln::mesh
