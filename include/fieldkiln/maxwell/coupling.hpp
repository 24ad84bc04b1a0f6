// What lies beyond each face of each cell, and the numerical flux there.
#pragma once

#include <fieldkiln/maxwell/model.hpp>
#include <fieldkiln/numerics/runge_kutta.hpp>

namespace fieldkiln::maxwell {

/// With h = Z0 H, time c0 t, the outward normal n, and [u] the value beyond the face less that within:
///     eps_r dE/dt gains (A/V) LIFT (e_from_h n x [h] - e_from_e n x (n x [E]))
///     mu_r  dh/dt gains (A/V) LIFT (h_from_e n x [E] - h_from_h n x (n x [h]))
/// Where there is no neighbour, the value beyond is zero.
struct FluxWeights {
    double e_from_h = 0;
    double e_from_e = 0;
    double h_from_e = 0;
    double h_from_h = 0;
};

/// A checked model, with its boundaries looked up by face.
class Coupling {
public:
    /// Throws InputError for an order, flux, material or boundary that the solver cannot take.
    explicit Coupling(Model model);

    [[nodiscard]] const Model& model() const noexcept { return model_; }
    [[nodiscard]] const mesh::Tetrahedra& mesh() const noexcept { return *model_.mesh; }

    /// Null if the face is joined to the mesh's neighbour.
    [[nodiscard]] const Boundary* boundary(Face face) const;
    [[nodiscard]] FluxWeights flux(Face face) const;
    [[nodiscard]] bool in_layer(Index cell) const { return in_layer_[cell]; }
    /// A face takes the larger share of its two cells. Without the upwind flux a layer is unstable.
    [[nodiscard]] double upwind(Index cell) const { return in_layer(cell) ? 1 : model_.upwind; }

private:
    Model model_;
    std::vector<bool> in_layer_;
    std::vector<std::uint16_t> boundary_of_;  ///< [cell][face]: one more than its place in the model, or 0
};

/// Whether each cell is in a layer. Throws InputError for one that is in two.
[[nodiscard]] std::vector<bool> layer_cells(const Model& model);

/// Null for leapfrog.
[[nodiscard]] const numerics::Tableau* tableau_of(Integrator integrator);

/// Relative to the vacuum's.
[[nodiscard]] double impedance_of(const Material& material);

}  // namespace fieldkiln::maxwell
