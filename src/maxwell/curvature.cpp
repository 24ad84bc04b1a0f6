#include "curvature.hpp"

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

using Eigen::Matrix3d;

Matrix3d deformation_at(const mesh::Tetrahedra& mesh, const mesh::Location& location) {
    const mesh::Matrix3 rows = mesh.deformation(location);
    return Matrix3d::NullaryExpr([&](auto i, auto j) { return rows[i][j]; });
}

Matrix3d across(const Vector& normal) {
    return Matrix3d::Identity() - normal * normal.transpose() / normal.squaredNorm();
}

}  // namespace

Matrix3d to_physical(const mesh::Tetrahedra& mesh, const mesh::Location& location) {
    if (!mesh.curved(location.cell)) return Matrix3d::Identity();
    return deformation_at(mesh, location).transpose().inverse();
}

Eigen::Matrix<double, 1, 6> covariant(const mesh::Tetrahedra& mesh, const mesh::Location& location,
                                      const Fields& fields) {
    const Matrix3d f = deformation_at(mesh, location);
    Eigen::Matrix<double, 1, 6> values;
    values << vector_of(fields.e).transpose() * f, z0 * vector_of(fields.h).transpose() * f;
    return values;
}

Matrix3d stretch_at(const mesh::Tetrahedra& mesh, const mesh::Location& location) {
    const Matrix3d f = deformation_at(mesh, location);
    return f.transpose() * f / f.determinant();
}

bool is_curved_wall(const Coupling& coupling, Face face) {
    if (!coupling.mesh().curved(face.cell)) return false;
    const Boundary* const wall = coupling.boundary(face);
    return wall != nullptr && wall->kind == Boundary::Kind::open;
}

Matrix3d straight_metric(const mesh::Tetrahedra& mesh, Face face) { return across(straight_area(mesh, face)); }

Matrix3d penalty_metric(const Coupling& coupling, Face face, const mesh::Barycentric& at) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    if (!is_curved_wall(coupling, face)) return straight_metric(mesh, face);
    const Vector area = vector_of(mesh.area_normal(face, at));
    const Matrix3d physical = to_physical(mesh, {face.cell, at});
    return area.norm() / straight_area(mesh, face).norm() * physical.transpose() * across(area) * physical;
}

}  // namespace fieldkiln::maxwell
