// Driven and watched runs, for the tests of sources and monitors.
#pragma once

#include <algorithm>
#include <numbers>

#include <fieldkiln/maxwell/absorbing_layer.hpp>
#include <fieldkiln/maxwell/monitors.hpp>
#include <fieldkiln/maxwell/time_step.hpp>

#include "models.hpp"
#include "support/device.hpp"

namespace fieldkiln::test {

inline std::size_t group_named(const mesh::Tetrahedra& mesh, const std::string& name) {
    return std::ranges::find(mesh.groups(), name, &mesh::Group::name) - mesh.groups().begin();
}
inline std::vector<mesh::Face> faces_named(const maxwell::Model& model, const std::string& name) {
    return model.mesh->faces_of(group_named(*model.mesh, name));
}
inline std::vector<mesh::Index> cells_named(const maxwell::Model& model, const std::string& name) {
    return model.mesh->cells_of(group_named(*model.mesh, name));
}

inline void fill_cells(maxwell::Model& model, const std::vector<mesh::Index>& cells,
                       const maxwell::Material& material) {
    model.material_of.resize(model.mesh->size());
    for (const mesh::Index cell : cells) model.material_of[cell] = static_cast<mesh::Index>(model.materials.size());
    model.materials.push_back(material);
}

/// Carries a wave along z with E along x, and has absorbing ends: the inlet's boundary is first, the outlet's second.
inline maxwell::Model column(int order, double unit = 1) {
    using enum maxwell::Boundary::Kind;
    maxwell::Model model{.mesh = stored_mesh("two_material_41_ascii", unit), .order = order};
    model.boundaries = {{open, faces_named(model, "inlet")},
                        {open, faces_named(model, "outlet")},
                        {pmc, faces_named(model, "y_sides")}};
    return model;
}

/// A ball in nested cubes, of which the outermost is a layer.
inline maxwell::Model open_space(int order) {
    maxwell::Model model{stored_mesh("mie_order2_41_ascii"), order};
    model.boundaries = {{maxwell::Boundary::Kind::open, faces_named(model, "outer")}};
    model.layers = {maxwell::absorbing_layer(model, cells_named(model, "pml"))};
    return model;
}

/// Larmor's, for a moment of 1 C m and this wavenumber.
inline double dipole_power(double k) { return maxwell::c0 * std::pow(k, 4) / (12 * std::numbers::pi * maxwell::eps0); }

template <class Real>
struct Experiment {
    Experiment(const maxwell::Model& model, const maxwell::Sources& sources, const maxwell::Watch& watch,
               std::optional<maxwell::CellRange> owned = {}, runtime::Device& on = device())
        : coupling(std::make_shared<const maxwell::Coupling>(model)),
          solver(on, coupling, sources, owned),
          monitors(on, solver, coupling, watch) {}

    void step(double dt) {
        monitors.before_step(t, dt);
        solver.step(t, dt);
        t += dt;
    }

    /// Calls `receive` with the time and reading before each step, if it is given.
    void run_to(double end, const std::function<void(double, const maxwell::Reading&)>& receive = {}) {
        for (const double dt = maxwell::stable_step(*coupling).dt; t < end; step(dt)) {
            if (receive) monitors.read([&receive, now = t](const maxwell::Reading& reading) { receive(now, reading); });
        }
        monitors.flush();
        solver.flush();
    }

    std::shared_ptr<const maxwell::Coupling> coupling;
    maxwell::Solver<Real> solver;
    maxwell::Monitors<Real> monitors;
    double t = 0;
};

}  // namespace fieldkiln::test
