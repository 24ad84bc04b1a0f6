#pragma once

#include <optional>
#include <span>

#include <fieldkiln/maxwell/coupling.hpp>

namespace fieldkiln::maxwell {

/// Faces with a direction across them, and the side from which their fields are read.
struct Surface {
    struct Side {
        Face face;
        int sign = 1;  ///< 1 if the surface's normal points out of the face's cell, else -1
    };
    std::vector<Side> sides;
    bool closed = false;
};

/// The normals are along `direction` if there is one; else out of a closed surface, or out of the mesh. Throws
/// InputError if that does not settle them. Fields are read on the side that the normal points into, unless that
/// alone holds the total field (`IncidentWave::total`) or is in a layer.
[[nodiscard]] Surface oriented_surface(const Coupling& coupling, std::span<const Face> listed,
                                       const std::optional<Point>& direction = {}, const std::vector<bool>& total = {});

}  // namespace fieldkiln::maxwell
