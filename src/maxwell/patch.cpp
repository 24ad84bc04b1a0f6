#include "patch.hpp"

#include <Eigen/Cholesky>
#include <map>
#include <random>
#include <set>

#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/mesh/quadrature.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

using Eigen::Matrix3d;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Multiplies a row u into a x u.
Matrix3d crossing(const Point& a) { return Matrix3d{{0, a[2], -a[1]}, {-a[2], 0, a[0]}, {a[1], -a[0], 0}}; }

// On a curved wall, as if the penalty were everywhere what it is at most. The metric's determinant in the face is 1.
FluxWeights strongest_flux(const Coupling& coupling, Face face) {
    FluxWeights flux = coupling.flux(face);
    if (!is_curved_wall(coupling, face)) return flux;
    double half_trace = 1;
    for (const auto& at : mesh::triangle_quadrature(2 * coupling.model().order).points)
        half_trace = std::max(half_trace, penalty_metric(coupling, face, mesh::in_cell(face.face, at)).trace() / 2);
    const double largest = half_trace + std::sqrt(half_trace * half_trace - 1);
    flux.e_from_e *= largest;
    flux.h_from_h *= largest;
    return flux;
}

}  // namespace

ReferenceCell::ReferenceCell(int order) {
    const auto nodes = static_cast<Eigen::Index>(cell_nodes(order));
    const auto on_face = static_cast<int>(face_nodes(order));
    const MatrixXd from_bernstein = MatrixXd(mass_matrix(order)).llt().matrixU();
    const MatrixXd to_bernstein = from_bernstein.triangularView<Eigen::Upper>().solve(MatrixXd::Identity(nodes, nodes));
    derivatives.resize(3 * nodes, nodes);
    for (int edge = 0; edge < 3; ++edge) {
        const MatrixXd along = derivative_matrix(order, edge + 1) - derivative_matrix(order, 0);
        derivatives.middleRows(edge * nodes, nodes) = from_bernstein * along * to_bernstein;
    }
    traces.resize(4 * on_face, nodes);
    lift.resize(nodes, 4 * on_face);
    for (int face = 0; face < 4; ++face) {
        const std::vector<std::size_t> own = nodes_of_face(order, face);
        traces.middleRows(face * on_face, on_face) = to_bernstein(own, Eigen::all);
        lift.middleCols(face * on_face, on_face) = from_bernstein * MatrixXd(lift_matrix(order, face));
        for (int turn = 0; turn < 6; ++turn) {
            for (const std::size_t node : nodes_of_face(order, face, turn))
                rows_beyond[face][turn].push_back(face * on_face +
                                                  static_cast<int>(std::ranges::find(own, node) - own.begin()));
        }
    }
    const mesh::Quadrature<4> rule = mesh::tetrahedron_quadrature(2 * order);
    points = rule.points;
    values = MatrixXd(values_at(order, points)) * to_bernstein;
    for (Eigen::Index point = 0; point < values.rows(); ++point) values.row(point) *= std::sqrt(rule.weights[point]);
}

Patch::Patch(const Coupling& coupling, const ReferenceCell& reference, Index centre, std::size_t most_cells)
    : reference_(&reference), cells_{centre} {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    std::map<Index, Index> place_of{{centre, 0}};
    while (data_.size() < cells_.size()) {
        const Index index = cells_[data_.size()];
        const Material& material = coupling.model().material(index);
        Cell& cell = data_.emplace_back(Cell{mesh.straight(index), material.eps_r, material.mu_r});
        if (mesh.curved(index)) {
            for (const mesh::Barycentric& at : reference.points) cell.stretch.push_back(stretch_at(mesh, {index, at}));
        }
        for (std::uint8_t face = 0; face < 4; ++face) {
            Side& side = cell.sides[face];
            side.flux = strongest_flux(coupling, {index, face});
            if (coupling.boundary({index, face}) != nullptr) continue;
            const mesh::Neighbour next = *mesh.neighbour({index, face});
            if (cells_.size() < most_cells && place_of.try_emplace(next.face.cell, cells_.size()).second)
                cells_.push_back(next.face.cell);
            const auto found = place_of.find(next.face.cell);
            side.cut = found == place_of.end();
            if (!side.cut) side.beyond = {{found->second, next.face.face}, next.turn};
        }
    }
}

std::vector<Index> Patch::core(const mesh::Tetrahedra& mesh) const {
    std::set<Point> exposed;
    for (std::size_t place = 0; place < cells_.size(); ++place) {
        for (std::uint8_t face = 0; face < 4; ++face) {
            if (data_[place].sides[face].cut) exposed.insert_range(corners_of(mesh, {cells_[place], face}));
        }
    }
    std::vector<Index> inner = cells_;
    std::erase_if(inner, [&](Index cell) {
        return std::ranges::any_of(mesh.vertices(cell), [&](const Point& vertex) { return exposed.contains(vertex); });
    });
    return inner;
}

VectorXd Patch::noise_load() const {
    const Eigen::Index values = 3 * reference_->lift.rows();
    VectorXd load(2 * values * data_.size());
    std::minstd_rand engine;
    double* next = load.data();
    for (const Cell& cell : data_) {
        for (const double inertia : {cell.eps_r, cell.mu_r}) {
            const double size = std::sqrt(inertia * cell.shape.volume);
            next = std::generate_n(next, values, [&] { return size * (static_cast<double>(engine()) * 0x1p-30 - 1); });
        }
    }
    return load;
}

VectorXd Patch::field_of(const VectorXd& load) const {
    VectorXd field = load;
    const Eigen::Index nodes = reference_->lift.rows();
    double* next = field.data();
    for (const Cell& cell : data_) {
        Eigen::Map<MatrixXd> own(next, nodes, 6);
        next += own.size();
        own.leftCols<3>() /= cell.eps_r * cell.shape.volume;
        own.rightCols<3>() /= cell.mu_r * cell.shape.volume;
        if (cell.stretch.empty()) continue;
        MatrixXd at_points = reference_->values * own;
        for (Eigen::Index point = 0; point < at_points.rows(); ++point) {
            for (const int first : {0, 3}) at_points.block<1, 3>(point, first) *= cell.stretch[point];
        }
        own.noalias() = reference_->values.transpose() * at_points;
    }
    return field;
}

MatrixXd Patch::fluxes(const MatrixXd& traces, Exchange exchange) const {
    const Eigen::Index on_face = traces.rows() / 4;
    MatrixXd result(traces.rows(), traces.cols());
    Eigen::Matrix<double, Eigen::Dynamic, 6> jump(on_face, 6);
    for (Eigen::Index place = 0; place < std::ssize(data_); ++place) {
        const Cell& cell = data_[place];
        for (int face = 0; face < 4; ++face) {
            const auto& [flux, cut, beyond] = cell.sides[face];
            jump = -traces.block(face * on_face, 6 * place, on_face, 6);
            if (beyond) {
                const std::vector<int>& rows = reference_->rows_beyond[beyond->face.face][beyond->turn];
                for (Eigen::Index node = 0; node < on_face; ++node)
                    jump.row(node) += traces.block<1, 6>(rows[node], 6 * Eigen::Index{beyond->face.cell});
            }
            const Point& inwards = cell.shape.gradients[face];
            const Matrix3d once = -3 * cell.shape.volume * crossing(inwards);  // by the normal, times the area
            const Matrix3d twice = once * crossing(inwards) / Eigen::Vector3d(inwards.data()).norm();
            Eigen::Matrix<double, 6, 6> weights;
            weights << flux.e_from_e * twice, exchange.h_from_e * flux.h_from_e * once,
                exchange.e_from_h * flux.e_from_h * once, flux.h_from_h * twice;
            result.block(face * on_face, 6 * place, on_face, 6) = jump.lazyProduct(weights);
        }
    }
    return result;
}

VectorXd Patch::load_of_rate(const Eigen::Ref<const VectorXd>& field, Exchange exchange) const {
    const Eigen::Index nodes = reference_->lift.rows();
    const Eigen::Map<const MatrixXd> columns(field.data(), nodes, field.size() / nodes);
    MatrixXd load = reference_->lift * fluxes(reference_->traces * columns, exchange);
    if (exchange.e_from_h == 0 && exchange.h_from_e == 0) return load.reshaped();
    const MatrixXd slopes = reference_->derivatives * columns;
    for (Eigen::Index place = 0; place < std::ssize(data_); ++place) {
        const mesh::StraightCell& shape = data_[place].shape;
        for (int edge = 0; edge < 3; ++edge) {
            const Matrix3d cross = shape.volume * crossing(shape.gradients[edge + 1]);
            const auto slope = slopes.middleCols<6>(6 * place).middleRows(edge * nodes, nodes);
            load.middleCols<3>(6 * place) += exchange.e_from_h * slope.rightCols<3>().lazyProduct(cross);
            load.middleCols<3>(6 * place + 3) -= exchange.h_from_e * slope.leftCols<3>().lazyProduct(cross);
        }
    }
    return load.reshaped();
}

}  // namespace fieldkiln::maxwell
