// Flat outer faces through which one mode of a guide enters and leaves.
#pragma once

#include <span>

#include <fieldkiln/maxwell/signal.hpp>

namespace fieldkiln::maxwell {

/// With m half waves along the longer side and n along the shorter.
struct RectangularMode {
    enum class Kind { te, tm };
    Kind kind = Kind::te;
    int m = 1;
    int n = 0;
};

/// The mode's tangential fields are E = V e and H = I inward x e / norm, so that V I is the power going in.
/// Parallel ports of one shape have the same e.
struct Port {
    enum class Kind { te, tm, tem };
    Kind kind = Kind::tem;
    std::vector<Face> faces;
    Point inward{};
    std::function<Point(Face face, const Point& position)> e;  ///< in 1/m
    double norm = 1;    ///< the integral of e^2: 1 in a rectangle; on a TEM line V is the conductors' voltage
    double cutoff = 0;  ///< in Hz
    double medium_impedance = z0;

    /// Both need the model's mesh, materials and walls, but not the boundaries of ports. They throw InputError unless
    /// the faces are flat, on the outside, and in one lossless medium. This one needs a rectangle with metal round it.
    [[nodiscard]] static Port rectangular(const Model& model, std::span<const Face> faces, RectangularMode mode = {});
    /// Any cross-section that touches two conductors. The one with the shorter outline is positive.
    [[nodiscard]] static Port tem(const Model& model, std::span<const Face> faces);

    /// V / I of a wave going in, in ohm. Below the cut-off it is imaginary.
    [[nodiscard]] Complex impedance(double frequency) const;
    /// For the model: absorbs the mode at one frequency. Throws InputError unless that is above the cut-off.
    [[nodiscard]] Boundary boundary(double matched_at) const;
    /// On that boundary, sends in a wave of `voltage` times the signal.
    [[nodiscard]] FaceSource source(double matched_at, const Signal& signal, double voltage = 1) const;
};

}  // namespace fieldkiln::maxwell
