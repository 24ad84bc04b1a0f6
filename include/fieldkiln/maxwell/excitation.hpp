// Dipoles, surface currents and plane waves. Each throws InputError where it cannot act. Faces between two cells may
// be listed from either side.
#pragma once

#include <span>

#include <fieldkiln/maxwell/coupling.hpp>
#include <fieldkiln/maxwell/signal.hpp>

namespace fieldkiln::maxwell {

/// The dipole moment, in C m, is `moment` times the signal.
[[nodiscard]] PointSource dipole(const mesh::Tetrahedra& mesh, const Point& position, const Point& moment,
                                 const Signal& signal);

/// The tangential part of `density` times the signal, in A/m, on any faces but PEC. `density` is called from one
/// thread at a time, with positions in metres.
[[nodiscard]] FaceSource surface_current(const Coupling& coupling, std::span<const Face> faces,
                                         std::function<Point(const Point& position)> density, const Signal& signal);

struct PlaneWave {
    Point direction{};  ///< of travel, of any length
    Point e{};          ///< in V/m, at right angles to the direction
    Signal signal;
};

/// E = e signal(t - direction . (x - origin) / speed), which has reached none of its faces at t = 0.
struct IncidentWave {
    PlaneWave wave;  ///< with a direction of unit length
    Point origin{};
    double speed = c0;
    double impedance = z0;
    std::vector<bool> total;  ///< for each cell, whether its fields include this wave
    FaceSource source;

    [[nodiscard]] double delay(const Point& position) const;
    /// Where the signal is 1.
    [[nodiscard]] Fields amplitude() const;
};

/// Sends a wave in through open boundaries, or across faces between cells, which then part total from scattered
/// fields. The total field is in `total_cells`; if there are none, inside a closed surface, or on the side of an open
/// one that the wave travels into. The medium along the faces must be uniform and lossless.
[[nodiscard]] IncidentWave incident_wave(const Coupling& coupling, std::span<const Face> listed, PlaneWave wave,
                                         std::span<const Index> total_cells = {});

}  // namespace fieldkiln::maxwell
