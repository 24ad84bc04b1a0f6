// How the fields that a Solver holds in a curved cell relate to the physical ones.
#pragma once

#include <Eigen/Core>
#include <fieldkiln/maxwell/coupling.hpp>

namespace fieldkiln::maxwell {

/// F^-T, which turns what a Solver holds at a point into the field there.
[[nodiscard]] Eigen::Matrix3d to_physical(const mesh::Tetrahedra& mesh, const mesh::Location& location);

/// (F^T E, F^T Z0 H)
[[nodiscard]] Eigen::Matrix<double, 1, 6> covariant(const mesh::Tetrahedra& mesh, const mesh::Location& location,
                                                    const Fields& fields);

/// What multiplies the rate of the straight cell.
[[nodiscard]] Eigen::Matrix3d stretch_at(const mesh::Tetrahedra& mesh, const mesh::Location& location);

/// Whether the face's penalty needs the metric of the curved face: on an open wall it sets the impedance.
[[nodiscard]] bool is_curved_wall(const Coupling& coupling, Face face);

/// The projection onto the straight face: -n x (n x u).
[[nodiscard]] Eigen::Matrix3d straight_metric(const mesh::Tetrahedra& mesh, Face face);

/// What takes the place of that projection in the face's penalty.
[[nodiscard]] Eigen::Matrix3d penalty_metric(const Coupling& coupling, Face face, const mesh::Barycentric& at);

}  // namespace fieldkiln::maxwell
