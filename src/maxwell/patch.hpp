// The operator of a few cells, on the host and without losses, poles or layers.
#pragma once

#include <Eigen/Core>

#include "curvature.hpp"

namespace fieldkiln::maxwell {

/// The matrices of one order, in a basis that is orthonormal on a cell of unit volume.
struct ReferenceCell {
    explicit ReferenceCell(int order);

    Eigen::MatrixXd derivatives;  ///< along the three edges from vertex 0, one below the other
    Eigen::MatrixXd traces;       ///< the Bernstein coefficients of the four faces, one below the other
    Eigen::MatrixXd lift;         ///< from those
    std::array<std::array<std::vector<int>, 6>, 4>
        rows_beyond;                        ///< [face][turn]: of `traces`, as a neighbour reads them
    std::vector<mesh::Barycentric> points;  ///< of a quadrature rule
    Eigen::MatrixXd values;                 ///< there, times the root of the weight
};

/// The factors of the terms by which h changes E and E changes h. The penalty has the factor 1.
struct Exchange {
    double e_from_h = 1;
    double h_from_e = 1;
};

/// The cells nearest to one, with no field beyond them. Fields and loads are [cell][E, h][node]; the product of a field
/// and its load is twice the energy.
class Patch {
public:
    Patch(const Coupling& coupling, const ReferenceCell& reference, Index centre, std::size_t most_cells);

    [[nodiscard]] const std::vector<Index>& cells() const noexcept { return cells_; }
    /// Those that touch no cut, even at a vertex. Fast modes gather round vertices and edges.
    [[nodiscard]] std::vector<Index> core(const mesh::Tetrahedra& mesh) const;

    /// Of noise with like energy in each cell, always the same.
    [[nodiscard]] Eigen::VectorXd noise_load() const;
    [[nodiscard]] Eigen::VectorXd field_of(const Eigen::VectorXd& load) const;
    /// The load of the field's derivative by c0 t.
    [[nodiscard]] Eigen::VectorXd load_of_rate(const Eigen::Ref<const Eigen::VectorXd>& field, Exchange exchange) const;

private:
    struct Side {
        FluxWeights flux;
        bool cut = false;
        std::optional<mesh::Neighbour> beyond;  ///< with the cell's place in the patch
    };
    struct Cell {
        mesh::StraightCell shape;
        double eps_r = 1;
        double mu_r = 1;
        std::array<Side, 4> sides;
        std::vector<Eigen::Matrix3d> stretch;  ///< at the reference's points, if it is curved
    };

    [[nodiscard]] Eigen::MatrixXd fluxes(const Eigen::MatrixXd& traces, Exchange exchange) const;

    const ReferenceCell* reference_;
    std::vector<Index> cells_;
    std::vector<Cell> data_;
};

}  // namespace fieldkiln::maxwell
