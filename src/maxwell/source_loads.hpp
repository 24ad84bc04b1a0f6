// What each source adds to the rate of the cells that it touches.
#pragma once

#include "part.hpp"

namespace fieldkiln::maxwell {

/// One source on one face of a cell.
struct Load {
    Face place;
    std::size_t signal;
    /// [point of the face][component]. Rates in the part's unit of time, of at most 1.
    Matrix strengths;
    std::vector<double> delays;  ///< in seconds, from 0; empty for none
};

struct DipoleLoad {
    Index cell;
    Matrix field;     ///< [node][axis]: the shape of the E that a change of moment leaves, at most 1
    Waveform signal;  ///< what multiplies it, in V/m
};

/// The loads of all parts, so that each part scales and samples the waveforms alike.
struct SourceLoads {
    SourceLoads(const Part& part, const Sources& sources);

    /// The order of magnitude of the fields to come, in V/m; 0 without sources.
    [[nodiscard]] double typical_field() const;

    std::vector<Load> loads;        ///< in the order of their places
    std::vector<Waveform> signals;  ///< what multiplies the strengths, in V/m
    std::vector<DipoleLoad> dipoles;
    double longest_delay = 0;
    double spacing = 0;  ///< in seconds, of samples that resolve any wave that the sources' cells do
};

/// Where loads are given.
[[nodiscard]] std::vector<mesh::Barycentric> points_on_face(int order, int face);

/// [node of the face][point of the face]
[[nodiscard]] Matrix from_face_points(int order);

/// [point][component], as a Solver holds fields.
[[nodiscard]] Matrix jumps_at(const mesh::Tetrahedra& mesh, const FaceSource& source, Face face,
                              std::span<const mesh::Barycentric> points);

/// [node][point of the face]
[[nodiscard]] Matrix lift_from_points(int order, int face);

}  // namespace fieldkiln::maxwell
