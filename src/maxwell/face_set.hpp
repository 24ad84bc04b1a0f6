// The geometry of a set of faces, for the sources and monitors that lie on one.
#pragma once

#include <Eigen/Geometry>
#include <map>
#include <span>
#include <string_view>

#include <fieldkiln/maxwell/coupling.hpp>
#include <fieldkiln/mesh/quadrature.hpp>

#include "curvature.hpp"

namespace fieldkiln::maxwell {

using Vector = Eigen::Vector3d;

[[nodiscard]] inline Vector vector_of(const Point& point) { return {point[0], point[1], point[2]}; }
[[nodiscard]] inline Point point_of(const Vector& vector) { return {vector[0], vector[1], vector[2]}; }

/// Throws InputError, naming `what`, if it has no direction.
[[nodiscard]] Vector unit_vector(const Point& direction, std::string_view what);

[[nodiscard]] std::array<Point, 3> corners_of(const mesh::Tetrahedra& mesh, Face face);
/// The area of the triangle through the corners, along the normal out of the cell.
[[nodiscard]] Vector straight_area(const mesh::Tetrahedra& mesh, Face face);

struct FacePoint {
    mesh::Location location;
    Vector position;
    Vector area;  ///< its share, along the normal out of the cell
};
[[nodiscard]] std::vector<FacePoint> points_on(const mesh::Tetrahedra& mesh, Face face,
                                               const mesh::Quadrature<3>& rule);

/// Each face once, from a side that was listed. Throws InputError if there are none.
[[nodiscard]] std::vector<Face> distinct_faces(const mesh::Tetrahedra& mesh, std::span<const Face> faces);

/// By its ends. Cells that share a vertex give the same bits for it.
using Edge = std::array<Point, 2>;
/// The distinct faces that meet at each edge.
[[nodiscard]] std::map<Edge, std::vector<Face>> edges_of(const mesh::Tetrahedra& mesh, std::span<const Face> faces);
[[nodiscard]] bool is_closed(const mesh::Tetrahedra& mesh, std::span<const Face> faces);

/// A flag for each cell that changes across these distinct faces and no others; none if they do not divide the mesh.
[[nodiscard]] std::optional<std::vector<bool>> divide(const mesh::Tetrahedra& mesh, std::span<const Face> faces);
/// For each cell, whether it is inside a closed surface.
[[nodiscard]] std::vector<bool> inside_of(const mesh::Tetrahedra& mesh, std::span<const Face> faces);

struct Medium {
    double speed = c0;
    double impedance = z0;
};
[[nodiscard]] Medium medium_of(const Material& material);
/// Throws InputError, naming `what` needs it, unless the cells are of one medium without loss or poles.
Medium uniform_medium(const Model& model, std::span<const Index> cells, std::string_view what);
[[nodiscard]] std::vector<Index> cells_at(std::span<const Face> faces);

}  // namespace fieldkiln::maxwell
