#include "port_sums.hpp"

#include "source_loads.hpp"

namespace fieldkiln::maxwell {
namespace {

/// For the voltage and the current: [node of the face][component].
using Weights = std::array<Matrix, 2>;

// V is the integral of E . e over the norm, and I that of H . (inward x e), of `share` times the physical fields.
Weights mode_weights(const mesh::Tetrahedra& mesh, const Port& port, Face face, const mesh::Quadrature<3>& rule,
                     const Matrix& values, const Matrix& share) {
    Weights weights;
    weights.fill(Matrix::Zero(values.cols(), 6));
    for (Eigen::Index row = 0; const FacePoint& point : points_on(mesh, face, rule)) {
        const Vector e = point.area.norm() * vector_of(port.e(face, point_of(point.position)));
        const Eigen::Matrix3d physical = to_physical(mesh, point.location);
        const Eigen::VectorXd basis = values.row(row++);
        const std::array<Vector, 2> modes{e / port.norm, vector_of(port.inward).cross(e) / z0};
        for (const int i : {0, 1}) {
            for (const int first : {0, 3})
                weights[i].middleCols(first, 3) +=
                    basis.lazyProduct(modes[i].transpose() * share.block<3, 3>(3 * i, first) * physical);
        }
    }
    return weights;
}

// The fields of the numerical flux are the cell's, plus this matrix times the jump.
Matrix share_of_jump(const Coupling& coupling, Face face) {
    const FluxWeights flux = coupling.flux(face);
    const Vector n = straight_area(coupling.mesh(), face).normalized();
    Matrix share = Matrix::Zero(6, 6);
    for (int axis = 0; axis < 3; ++axis) {
        const Vector turned = n.cross(Vector::Unit(axis));
        share(axis, axis) = -flux.h_from_e;
        share(3 + axis, 3 + axis) = flux.e_from_h;
        share.block<3, 1>(0, 3 + axis) = flux.h_from_h * turned;
        share.block<3, 1>(3, axis) = -flux.e_from_e * turned;
    }
    return share;
}

// A source is given at the points of `points_on_face`.
void add_drives(PortSums& sums, const Coupling& coupling, const std::map<Face, Weights>& of_jump,
                const FaceSource& source) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    const int order = coupling.model().order;
    const Matrix from_points = from_face_points(order);
    std::array<std::vector<mesh::Barycentric>, 4> points;
    for (int face = 0; face < 4; ++face) points[face] = points_on_face(order, face);
    std::map<double, std::array<double, 2>> by_delay;
    for (const Face face : source.faces) {
        const auto found = of_jump.find(face);
        if (found == of_jump.end()) continue;
        const Matrix jumps = jumps_at(mesh, source, face, points[face.face]);
        for (Eigen::Index point = 0; point < jumps.rows(); ++point) {
            const Point position = mesh.position({face.cell, points[face.face][point]});
            const Matrix jump = from_points.col(point).lazyProduct(jumps.row(point));
            std::array<double, 2>& weights = by_delay[source.delay ? source.delay(position) : 0];
            for (const int i : {0, 1}) weights[i] += found->second[i].cwiseProduct(jump).sum();
        }
    }
    for (const auto& [delay, weights] : by_delay) sums.drives.push_back({source.waveform, delay, weights});
}

}  // namespace

PortSums port_sums(const Coupling& coupling, CellRange owned, const Port& port, const Sources& sources) {
    const int order = coupling.model().order;
    const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2 * order + 2);
    const Matrix values = face_values(order, rule);
    PortSums sums;
    std::map<Face, Weights> of_jump;
    for (const Face face : port.faces) {
        if (!owned.holds(face.cell)) continue;
        const Weights weights = mode_weights(coupling.mesh(), port, face, rule, values, Matrix::Identity(6, 6));
        of_jump[face] = mode_weights(coupling.mesh(), port, face, rule, values, share_of_jump(coupling, face));
        const std::vector<std::size_t> nodes = nodes_of_face(order, face.face);
        for (const int i : {0, 1}) {
            const Matrix own = weights[i] - of_jump[face][i];
            for (Eigen::Index k = 0; k < own.size(); ++k)
                sums.terms[i].emplace_back(place_of(order, owned, face.cell, nodes[k / 6]) + k % 6, own(k / 6, k % 6));
        }
    }
    for (const FaceSource& source : sources.faces) add_drives(sums, coupling, of_jump, source);
    return sums;
}

}  // namespace fieldkiln::maxwell
