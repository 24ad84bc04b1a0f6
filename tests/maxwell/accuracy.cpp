// The solver against exact fields. Most cases are of order 3 in double precision, so that they share their kernels.
#include <complex>
#include <numbers>

#include "checks.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;
using Complex = std::complex<double>;
using std::numbers::pi;

namespace {

// The cube's mode at time t in a medium whose relative permittivity at the Laplace variable s is eps(s), from rest.
// Its amplitude has the transform eps(inf) / (s eps(s) + w^2 / (mu s)), whose poles an ellipse encloses.
Field mode_in_medium(const Material& material, const std::function<Complex(Complex)>& eps, double t, double side) {
    const double w = cube_mode_rate(side);
    constexpr int points = 2000;
    Complex e = 0;
    Complex h = 0;
    for (int i = 0; i < points; ++i) {
        const double angle = 2 * pi * i / points;
        const Complex s = w * Complex(-2 + 3 * std::cos(angle), 6 * std::sin(angle));
        const Complex share = w * Complex(6 * std::cos(angle), 3 * std::sin(angle)) / double{points};
        const Complex term = share * std::exp(s * t) * material.eps_r / (s * eps(s) + w * w / (material.mu_r * s));
        e += term;
        h += term * w / (material.mu_r * s);
    }
    return cube_mode(e.real(), h.real(), side);
}

template <class Real>
double error_in_medium(Integrator integrator, const Material& material, const std::function<Complex(Complex)>& eps,
                       double side = 1) {
    const bool leapfrog = integrator == Integrator::leapfrog;
    Trial<Real> trial({.mesh = cube_mesh(4, side), .integrator = integrator, .materials = {material}});
    trial.start(cube_mode(1, 0, side));
    const double duration = 4 / cube_mode_rate(side);
    trial.run(duration, trial.stable_step() / (leapfrog ? 2 : 1));
    return trial.error(mode_in_medium(material, eps, duration, side), cube_mode(1, 0, side));
}

// In a vacuum the error on this mesh is 1.2e-3; a medium that is wrong by 1 % adds 1e-2.
constexpr double medium_limit = 2e-3;

}  // namespace

TEST_CASE("The cube's mode has the errors of an independent program", "[accuracy]") {
    CHECK_THAT(cube_error<double>("cube_n2_41_ascii", 1), WithinRel(3.98e-1, 0.05));
    CHECK_THAT(cube_error<double>("cube_n4_41_ascii", 1), WithinRel(9.17e-2, 0.05));
    CHECK_THAT(cube_error<double>("cube_n2_41_ascii", 3), WithinRel(1.57e-2, 0.05));
    CHECK_THAT(cube_error<double>("cube_41_binary", 3), WithinRel(1.11e-3, 0.05));
    CHECK_THAT(cube_error<float>("cube_n4_41_ascii", 3), WithinRel(1.05e-3, 0.05));
}

TEST_CASE("The centred flux conserves the energy of any field", "[accuracy]") {
    Model model{.mesh = stored_mesh("cube_n2_41_ascii"), .upwind = 0};
    model.boundaries = {{Boundary::Kind::pmc, side_of(*model.mesh, 0, true)}};
    model.materials.push_back({4, 0.5});
    for (Index cell = 0; cell < model.mesh->size(); ++cell) model.material_of.push_back(cell % 2);
    // The scheme loses (w dt)^6 / 250 in a step, and w dt is below 0.04.
    CHECK_THAT(growth_of_noise(model, step_by_rule(model, 0.025), 200), WithinAbs(1, 3e-9));
}

TEST_CASE("Each integrator has its order in time, with sources that vary", "[accuracy]") {
    const auto [integrator, upwind, order] =
        GENERATE(table<Integrator, double, double>({{Integrator::low_storage_rk, 1, 4},
                                                    {Integrator::rk4, 1, 4},
                                                    {Integrator::heun, 1, 2},
                                                    {Integrator::leapfrog, 0, 2},
                                                    {Integrator::leapfrog, 1, 1}}));
    CAPTURE(integrator, upwind);
    CHECK_THAT(order_in_time({.mesh = cube_mesh(2), .order = 1, .upwind = upwind, .integrator = integrator}),
               WithinAbs(order, 0.2));
}

TEST_CASE("Leapfrog follows the cube's mode as Runge-Kutta does, with any flux", "[accuracy]") {
    Model model{.mesh = stored_mesh("cube_n4_41_ascii"), .upwind = GENERATE(0.0, 0.3, 1.0)};
    const auto error = [&](Integrator integrator) {
        model.integrator = integrator;
        Trial<double> trial(model);
        trial.start(cube_mode(1, 0));
        trial.run(2 / cube_mode_rate(), trial.stable_step());
        return trial.error(cube_mode(std::cos(2), std::sin(2)));
    };
    // Its own error is of the size (w dt)^2 / 8, and w dt is below 0.08.
    CHECK_THAT(error(Integrator::leapfrog), WithinAbs(error(Integrator::low_storage_rk), 8e-4));
}

TEST_CASE("A plane wave crosses periodic faces aslant", "[accuracy]") {
    const auto mesh = GENERATE(false, true) ? cube_mesh(4) : stored_mesh("cube_periodic_41_ascii");
    for (int axis = 0; axis < 3; ++axis) make_periodic(*mesh, axis);
    const auto wave = [](double phase) {
        return [=](const Point& at) {
            const double size = std::cos(2 * pi * (at[0] - at[1] + at[2]) - phase);
            const double h = size / (std::numbers::sqrt3 * z0);
            return Fields{{size, size, 0}, {-h, h, 2 * h}};
        };
    };
    Trial<double> trial({.mesh = mesh});
    trial.start(wave(0));
    trial.run(8 / (2 * cube_mode_rate()), trial.stable_step());
    // With half the wavelength of the cube's mode, the error is 2^4 times its 1.1e-3.
    CHECK(trial.error(wave(8)) < 2e-2);
}

TEST_CASE("A cavity's mode follows the closed form in conducting and dispersive media", "[accuracy]") {
    const Integrator integrator = GENERATE(Integrator::low_storage_rk, Integrator::leapfrog);
    CAPTURE(integrator);
    const double w = cube_mode_rate();
    const auto error = [&](const Material& material, const std::function<Complex(Complex)>& eps) {
        return error_in_medium<double>(integrator, material, eps);
    };
    CHECK(error({2, 1.5, eps0 * w}, [&](Complex s) { return 2.0 + w / s; }) < medium_limit);
    CHECK(error({1.5, 1, 0, {Pole::debye(2, 1 / w)}}, [&](Complex s) { return 1.5 + 2.0 / (1.0 + s / w); }) <
          medium_limit);
    CHECK(error({1, 1, 0, {Pole::drude(w, w / 5)}}, [&](Complex s) { return 1.0 + w * w / (s * s + s * w / 5.0); }) <
          medium_limit);
    CHECK(error({2, 1, eps0 * w / 10, {Pole::lorentz(1.25, 1.4 * w, w / 4)}}, [&](Complex s) {
              return 2.0 + w / (10.0 * s) + 1.25 * 1.96 * w * w / (1.96 * w * w + s * s + s * w / 4.0);
          }) < medium_limit);
}

TEST_CASE("Single precision is as good with cells of 10 nm or 10 km", "[accuracy]") {
    const auto vacuum = [](Complex) { return 1.0; };
    const double in_metres = error_in_medium<float>(Integrator::low_storage_rk, {}, vacuum);
    for (const double side : {4e-8, 4e4})
        CHECK_THAT(error_in_medium<float>(Integrator::low_storage_rk, {}, vacuum, side), WithinRel(in_metres, 0.01));

    const auto gold = [](Complex s) { return 1.0 + 1.37e16 * 1.37e16 / (s * s + 1e14 * s); };
    CHECK(error_in_medium<float>(Integrator::low_storage_rk, {.poles = {Pole::drude(1.37e16, 1e14)}}, gold, 4e-8) <
          medium_limit);
}

TEST_CASE("Copper is a wall, and hardly shortens the step", "[accuracy]") {
    Model model{.mesh = std::make_shared<mesh::Tetrahedra>(mesh::box_mesh({4, 3, 3}, {0, 0, 0}, {4.0 / 3, 1, 1})),
                .integrator = GENERATE(Integrator::low_storage_rk, Integrator::leapfrog)};
    const double in_vacuum = Trial<double>(model).stable_step();
    model.materials.push_back({.sigma = 5.8e7});
    for (Index cell = 0; cell < model.mesh->size(); ++cell)
        model.material_of.push_back(centre_of(*model.mesh, cell)[0] > 1 ? 1 : 0);
    const auto mode = [](double phase) {
        return [=](const Point& at) { return at[0] < 1 ? cube_mode(std::cos(phase), std::sin(phase))(at) : Fields{}; };
    };
    Trial<double> trial(model);
    CHECK(trial.stable_step() > 0.8 * in_vacuum);
    trial.start(mode(0));
    const double energy = trial.energy();
    trial.run(2 * pi / cube_mode_rate(), trial.stable_step());
    // H enters the metal's cells by about 1 / (order + 1)^2 of their size: 2 % of the cavity, and of its energy at
    // most.
    CHECK(trial.error(mode(0)) < std::sqrt(0.02));
    CHECK_THAT(trial.energy() / energy, WithinAbs(0.99, 0.01));
}
