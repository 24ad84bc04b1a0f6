#include "stiffness.hpp"

#include <Eigen/Eigenvalues>

#include <fieldkiln/runtime/parallel.hpp>

#include "curvature.hpp"

namespace fieldkiln::maxwell {
namespace {

using Eigen::Array4d;

// How much faster curvature makes a cell, in its fastest direction.
double stretch_of(const mesh::Tetrahedra& mesh, const mesh::Location& location) {
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    return solver.computeDirect(stretch_at(mesh, location), Eigen::EigenvaluesOnly).eigenvalues()[2];
}

// The most near a vertex or the middle of an edge. The quadrature of a high order comes that near.
double peak_stretch(const mesh::Tetrahedra& mesh, Index cell) {
    double peak = 0;
    for (int one = 0; one < 4; ++one) {
        for (int other = one; other < 4; ++other) {
            mesh::Barycentric at{0.03, 0.03, 0.03, 0.03};
            at[one] += 0.44;
            at[other] += 0.44;
            peak = std::max(peak, stretch_of(mesh, {cell, at}));
        }
    }
    return peak;
}

double speed_of(const Material& material) { return 1 / std::sqrt(material.eps_r * material.mu_r); }

double speed_over_volume(const Coupling& coupling, Index cell) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    const double stretch = mesh.curved(cell) ? stretch_at(mesh, {cell, {0.25, 0.25, 0.25, 0.25}}).trace() / 3 : 1;
    return stretch * speed_of(coupling.model().material(cell)) / mesh.straight(cell).volume;
}

// The largest, the sum of the largest two, and so on. These bound every symmetric norm (Fan's dominance theorem).
Array4d leading_sums(Array4d values) {
    for (const auto& [i, j] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}})
        std::tie(values[j], values[i]) = std::pair{std::min(values[i], values[j]), std::max(values[i], values[j])};
    for (int i = 1; i < 4; ++i) values[i] += values[i - 1];
    return values;
}

Stiffness stiffness_of(const Coupling& coupling, Index cell, std::span<const double> speeds_over_volume) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    const mesh::StraightCell shape = mesh.straight(cell);
    Eigen::Matrix<double, 3, 4> normals;
    Array4d own;                       // speed times area over volume
    Array4d beyond = Array4d::Zero();  // the same of the neighbour
    Array4d share_of_e;                // of the upwind penalty; the rest is on h, and a neighbour has them exchanged
    Array4d upwind = Array4d::Constant(coupling.upwind(cell));
    for (std::uint8_t face = 0; face < 4; ++face) {
        const Eigen::Vector3d gradient(shape.gradients[face].data());
        const double area = 3 * shape.volume * gradient.norm();
        normals.col(face) = gradient * (3 * shape.volume / area);
        own[face] = area * speeds_over_volume[cell];
        share_of_e[face] = -coupling.flux({cell, face}).h_from_e;
        const Boundary* const wall = coupling.boundary({cell, face});
        if (wall == nullptr) {
            const Index other = mesh.neighbour({cell, face})->face.cell;
            beyond[face] = area * speeds_over_volume[other];
            upwind[face] = std::max(upwind[face], coupling.upwind(other));
        } else if (wall->kind == Boundary::Kind::open) {
            upwind[face] = 1;
        }
    }
    const Eigen::Matrix4d alignment = 1 + (normals.transpose() * normals).array().square();
    const double peak = mesh.curved(cell) ? peak_stretch(mesh, cell) * speed_of(coupling.model().material(cell)) /
                                                shape.volume / speeds_over_volume[cell]
                                          : 1;
    Stiffness stiffness;
    Eigen::Map<Eigen::Array<float, 9, 1>> largest(stiffness.measures.data());
    for (const Array4d& share : {share_of_e, Array4d(1 - share_of_e)}) {
        const Array4d penalty = share * own + (1 - share) * beyond;
        Eigen::Array<double, 9, 1> measures;
        measures << own.sum(), peak * own.sum(), (share * own).sum(), leading_sums(penalty),
            std::sqrt(penalty.matrix().dot(alignment * penalty.matrix())), ((upwind + 0.1) * penalty).sum();
        largest = largest.max(measures.cast<float>());
    }
    return stiffness;
}

}  // namespace

std::vector<Stiffness> stiffness_of_cells(const Coupling& coupling) {
    const std::size_t cells = coupling.mesh().size();
    std::vector<double> speeds(cells);
    runtime::parallel_for(cells, [&](std::size_t begin, std::size_t end) {
        for (auto cell = static_cast<Index>(begin); cell < end; ++cell)
            speeds[cell] = speed_over_volume(coupling, cell);
    });
    std::vector<Stiffness> all(cells);
    runtime::parallel_for(cells, [&](std::size_t begin, std::size_t end) {
        for (auto cell = static_cast<Index>(begin); cell < end; ++cell)
            all[cell] = stiffness_of(coupling, cell, speeds);
    });
    return all;
}

}  // namespace fieldkiln::maxwell
