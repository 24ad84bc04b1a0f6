#include <numbers>

#include <fieldkiln/maxwell/far_field.hpp>

#include "experiment.hpp"
#include "support/catch.hpp"
#include "trial.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;
using std::numbers::pi;

namespace {

// Over the ball's shadow, from Mie's series.
struct Efficiency {
    double scattering;
    double back;
};

// At ka = 1, 1.5 and 2, from a surface in the scattered field and from one in the total field.
void check_ball(const Model& model, double path, const std::array<Efficiency, 3>& exact) {
    const Coupling coupling(model);
    const IncidentWave incident =
        incident_wave(coupling, faces_named(model, "tfsf"), {{0, 0, 1}, {1, 0, 0}, Signal::pulse({50e6, 230e6})});
    Watch watch;
    for (const char* name : {"tfsf", "skin"}) {
        watch.transforms.push_back({oriented_surface(coupling, faces_named(model, name), {}, incident.total),
                                    {95.4269e6, 143.1404e6, 190.8538e6}});
        check_far_field_surface(coupling, watch.transforms.back().surface);
    }
    Experiment<float> run(model, {{incident.source}}, watch);
    run.run_to(path / c0);
    constexpr double shadow = pi / 4;
    for (std::size_t surface = 0; surface < 2; ++surface) {
        for (std::size_t i = 0; i < exact.size(); ++i) {
            const CrossSections found =
                Scattering(coupling, run.monitors.surface_spectrum(surface, i), incident).cross_sections();
            CAPTURE(surface, i);
            CHECK_THAT(found.scattering / shadow, WithinRel(exact[i].scattering, 0.01));
            CHECK_THAT(found.extinction / shadow, WithinRel(exact[i].scattering, 0.01));
            CHECK_THAT(found.back / shadow, WithinRel(exact[i].back, 0.03));
        }
    }
}

}  // namespace

TEST_CASE("A glass ball scatters as Mie found", "[maxwell][mie][.long]") {
    Model model = open_space(4);
    fill_cells(model, cells_named(model, "scatterer"), {.eps_r = 4});
    check_ball(model, 45, {{{0.796830, 0.535788}, {4.231488, 0.539760}, {4.770440, 1.385427}}});
}

TEST_CASE("A metal ball scatters as Mie found", "[maxwell][mie][.long]") {
    Model model = open_space(4);
    model.boundaries.push_back({Boundary::Kind::pec, faces_named(model, "skin")});
    check_ball(model, 18, {{{2.035864, 3.637567}, {2.154195, 1.075609}, {2.209865, 1.008143}}});
}

TEST_CASE("A dipole in open space radiates Larmor's power as the square of a sine", "[maxwell][monitors][.long]") {
    const Model model = open_space(3);
    const Signal pulse = Signal::pulse({30e6, 210e6});
    const Surface box = oriented_surface(Coupling(model), faces_named(model, "tfsf"));
    Experiment<float> run(model, {.points = {dipole(*model.mesh, {0.05, 0.02, -0.03}, {0, 0, 1e-12}, pulse)}},
                          {.transforms = {{box, {120e6}}}});
    run.run_to(pulse.end + 2 / c0);
    const SurfaceSpectrum spectrum = run.monitors.surface_spectrum(0, 0);
    const FarField far(*run.coupling, spectrum);
    CHECK_THAT(far.power() / std::norm(1e-12 * spectrum.transform_of(pulse)),
               WithinRel(dipole_power(2 * pi * 120e6 / c0), 5e-3));
    for (int step = 0; step <= 8; ++step) {
        const double theta = step * pi / 8;
        CHECK_THAT(far.directivity(spherical_axes(theta, step)[0]),
                   WithinAbs(1.5 * std::pow(std::sin(theta), 2), 5e-3));
    }
}

TEST_CASE("A pulse leaves for good: layers are stable for 500 crossings of their thickness", "[maxwell][.long]") {
    const auto [order, upwind, integrator] = GENERATE(table<int, double, Integrator>(
        {{2, 1, Integrator::low_storage_rk}, {1, 0, Integrator::low_storage_rk}, {1, 0, Integrator::leapfrog}}));
    CAPTURE(order, upwind, integrator);
    Model model = open_space(order);
    model.upwind = upwind;
    model.integrator = integrator;
    const Signal pulse = Signal::pulse({30e6, 130e6});
    const PlaneWave wave{{0.6, 0, 0.8}, {0, 1, 0}, pulse};
    fill_cells(model, cells_named(model, "scatterer"), {.eps_r = 2});
    Trial<float> trial(model, {{incident_wave(Coupling(model), faces_named(model, "tfsf"), wave).source}});
    const double dt = trial.stable_step();
    trial.run(pulse.end / 2, dt);
    const double peak = trial.energy();
    trial.run(60 / c0, dt);
    const double left = trial.energy();
    // The centred flux keeps some spurious modes for ever.
    CHECK(left < (upwind == 1 ? 1e-6 : 1e-2) * peak);
    for (int part = 0; part < 4; ++part) {
        trial.run(60 / c0, dt);
        CHECK(trial.energy() < left);
    }
}
