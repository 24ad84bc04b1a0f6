// Waveguides between two ports.
#pragma once

#include <fieldkiln/maxwell/s_parameters.hpp>

#include "experiment.hpp"
#include "support/catch.hpp"

namespace fieldkiln::test::guides {

using namespace maxwell;
using std::numbers::pi;

inline constexpr Complex i{0, 1};
inline constexpr double wide = 0.02286;
inline constexpr double narrow = 0.01016;

inline Model guide(int order, const std::array<std::size_t, 3>& bricks, double length) {
    return {std::make_shared<mesh::Tetrahedra>(mesh::box_mesh(bricks, {0, 0, 0}, {wide, narrow, length})), order};
}

inline std::vector<Port> end_ports(const Model& model, RectangularMode mode = {}) {
    return {Port::rectangular(model, side_of(*model.mesh, 2, false), mode),
            Port::rectangular(model, side_of(*model.mesh, 2, true), mode)};
}

inline double beta(double frequency, double eps_r = 1, double transverse = pi / wide) {
    return std::sqrt(eps_r * std::pow(2 * pi * frequency / c0, 2) - transverse * transverse);
}

// Drives one port with a pulse, and watches the band's middle and edges. Ports that have no boundary yet get theirs.
inline Spectra drive(Model model, const std::vector<Port>& ports, std::size_t driven, Band band, double lengths) {
    for (const Port& port : ports) {
        if (Coupling(model).boundary(port.faces[0])->kind != Boundary::Kind::open)
            model.boundaries.push_back(port.boundary(band.centre()));
    }
    const Signal pulse = Signal::pulse(band);
    Experiment<float> run(model, {{ports[driven].source(band.centre(), pulse)}},
                          {.ports = ports, .frequencies = {band.low, band.centre(), band.high}});
    run.run_to(lengths * pulse.end);
    return run.monitors.spectra();
}

inline SParameters from_first(const std::vector<Port>& ports, const Spectra& run) {
    return s_parameters(ports, std::vector<std::size_t>{0}, {&run, 1});
}

inline void check_line(const SParameters& s, const std::function<double(double)>& phase, double limit) {
    for (std::size_t k = 0; k < s.frequencies.size(); ++k) {
        CAPTURE(s.frequencies[k]);
        CHECK(std::abs(s.matrices[k](0, 0)) < limit);
        CHECK(std::abs(s.matrices[k](1, 0) - std::exp(i * phase(s.frequencies[k]))) < limit);
    }
}

// A slab of eps_r = 2 from a third to two thirds of the length, against the sum of its echoes.
inline void check_slab(int order, const std::array<std::size_t, 3>& bricks, double limit) {
    constexpr double third = 0.008;
    Model model = guide(order, bricks, 3 * third);
    std::vector<Index> slab;
    for (Index cell = 0; cell < model.mesh->size(); ++cell) {
        if (std::abs(centre_of(*model.mesh, cell)[2] / third - 1.5) < 0.5) slab.push_back(cell);
    }
    fill_cells(model, slab, {.eps_r = 2});
    const std::vector<Port> ports = end_ports(model);
    const std::vector runs{drive(model, ports, 1, {8e9, 12e9}, 1.5), drive(model, ports, 0, {8e9, 12e9}, 1.5)};
    const SParameters s = s_parameters(ports, std::vector<std::size_t>{1, 0}, runs);
    for (std::size_t k = 0; k < s.frequencies.size(); ++k) {
        const double air = beta(s.frequencies[k]);
        const double filled = beta(s.frequencies[k], 2);
        const double r = (air - filled) / (air + filled);
        const Complex across = std::exp(i * filled * third);
        const Complex common = std::exp(2.0 * i * air * third) / (1.0 - r * r * across * across);
        const Eigen::MatrixXcd& found = s.matrices[k];
        CAPTURE(s.frequencies[k]);
        CHECK(std::abs(found(0, 0) - common * r * (1.0 - across * across)) < limit);
        CHECK(std::abs(found(1, 0) - common * (1 - r * r) * across) < limit);
        CHECK(std::abs(found(0, 1) - found(1, 0)) < limit);
        CHECK((found.adjoint().lazyProduct(found) - Eigen::MatrixXcd::Identity(2, 2)).cwiseAbs().maxCoeff() < limit);
    }
}

}  // namespace fieldkiln::test::guides
