// The mode of a TEM line: Laplace's equation on the port's own triangles, by continuous finite elements.
#include <fmt/core.h>

#include <Eigen/SparseCholesky>
#include <boost/pending/disjoint_sets.hpp>

#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/runtime/error.hpp>

#include "port_section.hpp"

namespace fieldkiln::maxwell {
namespace {

// Numbers the coefficients of Bernstein polynomials, so that faces agree on those of shared edges and corners.
class Numbering {
public:
    Eigen::Index operator()(std::span<const Point> corners, const Powers& powers) {
        std::map<Point, int> key;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (powers[i] > 0) key[corners[i]] = powers[i];
        }
        return numbers_.try_emplace(key, size()).first->second;
    }
    [[nodiscard]] Eigen::Index size() const { return std::ssize(numbers_); }

private:
    std::map<std::map<Point, int>, Eigen::Index> numbers_;
};

struct Conductor {
    std::vector<Edge> edges;
    double length = 0;
    Vector moment = Vector::Zero();
};

// The positive one comes first.
std::vector<Conductor> conductors_of(const PortSection& section) {
    Numbering numbering;
    const auto number = [&](const Point& vertex) { return static_cast<std::size_t>(numbering({&vertex, 1}, {1})); };
    boost::disjoint_sets_with_storage<> joined(2 * section.metal.size());
    for (const Edge& edge : section.metal) joined.union_set(number(edge[0]), number(edge[1]));
    std::map<std::size_t, Conductor> found;
    for (const Edge& edge : section.metal) {
        Conductor& conductor = found[joined.find_set(number(edge[0]))];
        const double length = (vector_of(edge[1]) - vector_of(edge[0])).norm();
        conductor.edges.push_back(edge);
        conductor.length += length;
        conductor.moment += length * (vector_of(edge[0]) + vector_of(edge[1])) / 2;
    }
    if (found.size() != 2)
        throw InputError(fmt::format("a TEM port must touch two separate conductors, not {}", found.size()));
    const Conductor& a = found.begin()->second;
    const Conductor& b = found.rbegin()->second;
    const bool alike = std::abs(a.length / b.length - 1) < 0.02;
    const bool a_first = alike ? preference(b.moment / b.length - a.moment / a.length) > 0 : a.length < b.length;
    return a_first ? std::vector{a, b} : std::vector{b, a};
}

// A potential of one degree more than the fields.
class Potential {
public:
    Potential(const Model& model, const PortSection& section)
        : mesh_(model.mesh), degree_(model.order + 1), inward_(section.inward), powers_(powers_of(degree_)) {
        powers_.resize(face_nodes(degree_));
        Numbering numbering;
        for (const Face face : section.faces) {
            for (const Powers& powers : powers_) nodes_[face].push_back(numbering(corners_of(*mesh_, face), powers));
        }
        values_ = Eigen::VectorXd::Zero(numbering.size());
        Eigen::VectorXd free = Eigen::VectorXd::Ones(numbering.size());
        for (double volts = 1; const Conductor& conductor : conductors_of(section)) {
            for (const Edge& edge : conductor.edges) {
                for (int power = 0; power <= degree_; ++power) {
                    const Eigen::Index node = numbering(edge, {power, degree_ - power});
                    values_[node] = volts;
                    free[node] = 0;
                }
            }
            volts = 0;
        }
        solve(free);
    }

    [[nodiscard]] Point field(Face face, const Point& position) const {
        return point_of(-gradients(face, locate(face, position)) * values_(nodes_.at(face)));
    }
    /// The integral of the field's square.
    [[nodiscard]] double norm() const { return norm_; }

private:
    using Sparse = Eigen::SparseMatrix<double>;

    void solve(const Eigen::VectorXd& free) {
        const Sparse full = stiffness();
        Sparse system = free.asDiagonal() * full * free.asDiagonal();
        system.diagonal().array() += 1 - free.array();
        const Eigen::SimplicialLDLT<Sparse> factors(system);
        if (factors.info() != Eigen::Success) throw InputError("a part of the TEM port touches no conductor");
        const Eigen::VectorXd load = free.asDiagonal() * (full * values_);
        values_ -= factors.solve(load);
        norm_ = values_.dot(full * values_);
    }

    [[nodiscard]] Sparse stiffness() const {
        const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2 * degree_);
        std::vector<Eigen::Triplet<double, Eigen::Index>> entries;
        for (const auto& [face, nodes] : nodes_) {
            const Eigen::Index count = std::ssize(nodes);
            Eigen::MatrixXd own = Eigen::MatrixXd::Zero(count, count);
            for (const FacePoint& point : points_on(*mesh_, face, rule)) {
                const Eigen::Matrix3Xd slopes = gradients(face, point.location);
                own += point.area.norm() * slopes.transpose().lazyProduct(slopes);
            }
            for (Eigen::Index i = 0; i < count; ++i) {
                for (Eigen::Index j = 0; j < count; ++j) entries.emplace_back(nodes[i], nodes[j], own(i, j));
            }
        }
        Sparse matrix(values_.size(), values_.size());
        matrix.setFromTriplets(entries.begin(), entries.end());
        return matrix;
    }

    // Within the port's plane, of each polynomial of the face.
    [[nodiscard]] Eigen::Matrix3Xd gradients(Face face, const mesh::Location& location) const {
        const auto corner = [&](int i) { return i + (i >= face.face ? 1 : 0); };
        const mesh::Barycentric at{location.at[corner(0)], location.at[corner(1)], location.at[corner(2)], 0};
        const Matrix lower = values_at(degree_ - 1, {&at, 1});
        const mesh::StraightCell cell = mesh_->straight(face.cell);
        const Eigen::Matrix3d in_plane =
            (Eigen::Matrix3d::Identity() - inward_ * inward_.transpose()) * to_physical(*mesh_, location);
        Eigen::Matrix3Xd slopes = Eigen::Matrix3Xd::Zero(3, std::ssize(powers_));
        for (int i = 0; i < 3; ++i) {
            const Vector along = degree_ * in_plane * vector_of(cell.gradients[corner(i)]);
            for (Eigen::Index node = 0; node < slopes.cols(); ++node) {
                Powers powers = powers_[node];
                if (powers[i]-- > 0) slopes.col(node) += lower(0, static_cast<Eigen::Index>(node_of(powers))) * along;
            }
        }
        return slopes;
    }

    // By Newton's method, from the middle of the face.
    [[nodiscard]] mesh::Location locate(Face face, const Point& position) const {
        mesh::Location location{face.cell, mesh::in_cell(face.face, {1.0 / 3, 1.0 / 3, 1.0 / 3})};
        const mesh::StraightCell cell = mesh_->straight(face.cell);
        for (int round = mesh_->curved(face.cell) ? 8 : 1; round > 0; --round) {
            const Vector step = to_physical(*mesh_, location).transpose() *
                                (vector_of(position) - vector_of(mesh_->position(location)));
            for (int i = 0; i < 4; ++i) location.at[i] += step.dot(vector_of(cell.gradients[i]));
        }
        return location;
    }

    std::shared_ptr<const mesh::Tetrahedra> mesh_;
    int degree_;
    Vector inward_;
    std::vector<Powers> powers_;
    std::map<Face, std::vector<Eigen::Index>> nodes_;
    Eigen::VectorXd values_;
    double norm_ = 0;
};

}  // namespace

Port Port::tem(const Model& model, std::span<const Face> faces) {
    const PortSection section(model, faces);
    const auto potential = std::make_shared<const Potential>(model, section);
    return {.faces = section.faces,
            .inward = point_of(section.inward),
            .e = [potential](Face face, const Point& position) { return potential->field(face, position); },
            .norm = potential->norm(),
            .medium_impedance = section.medium.impedance};
}

}  // namespace fieldkiln::maxwell
