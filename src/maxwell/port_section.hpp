#pragma once

#include <fieldkiln/maxwell/port.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {

/// The cross-section of a guide.
struct PortSection {
    /// Throws InputError unless the faces are flat, on the outside, and in one lossless medium.
    PortSection(const Model& model, std::span<const Face> listed);

    std::vector<Face> faces;
    Vector inward;
    double area = 0;
    Medium medium;
    std::vector<Edge> rim;
    std::vector<Edge> metal;  ///< the edges that a conductor touches, in order
};

/// How well a direction agrees with one that is mostly x, then y, and lies in no likely plane. It settles the signs of
/// modes, so that parallel ports agree.
[[nodiscard]] inline double preference(const Vector& direction) { return direction.dot(Vector(1, 0.31, 0.097)); }

}  // namespace fieldkiln::maxwell
