// The Runge-Kutta schemes and the spin torques, against closed forms.
#include <fieldkiln/llg/drive_survey.hpp>
#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/stepper.hpp>

#include "chains.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;
using namespace fieldkiln::test;

namespace {

/// A spin that starts along x in a field along z, with this integral over time.
Vector damped_precession(double impulse, double alpha) {
    const double angle = gamma0 * impulse / (1 + alpha * alpha);
    return scaled({std::cos(angle), std::sin(angle), std::sinh(alpha * angle)}, 1 / std::cosh(alpha * angle));
}

template <class Real>
std::size_t run_to(AdaptiveStepper<Real>& stepper, double end) {
    std::size_t steps = 0;
    for (double t = 0; t < end; ++steps) t = stepper.step(t, [=](double from) { return from < end ? end : 2 * end; });
    return steps;
}

}  // namespace

TEST_CASE("In a field that changes, the error of each fixed scheme falls at least at its order") {
    auto magnet = on_device(spins({.saturation = 8e5, .alpha = 0.1}, "[0, 0, 1e5*(1 + sin(t/3e-11))]"));
    const Vector exact = damped_precession(1e5 * (1e-10 + 3e-11 * (1 - std::cos(10.0 / 3))), 0.1);
    for (const auto& [scheme, order] : {std::pair{Scheme::heun, 2}, {Scheme::rk4, 4}, {Scheme::dormand_prince, 5}}) {
        FixedStepper<double> stepper(magnet, scheme);
        const auto error = [&](int count) {
            magnet.state().fill({1, 0, 0});
            for (int i = 0; i < count; ++i) stepper.step(1e-10 * i / count, 1e-10 / count, 0);
            return test::distance(first_spin(magnet), exact);
        };
        const int steps = order == 5 ? 30 : 100;  // more would reach the rounding
        CHECK(std::log2(error(steps) / error(2 * steps)) > order - 0.15);
    }
}

TEMPLATE_TEST_CASE("Adaptive steps meet their tolerance, find the edges of a pulse, and end on the stop", "", float,
                   double) {
    auto magnet = on_device<TestType>(
        spins({.saturation = 8e5, .alpha = 0.1}, "[0, 0, 1e5 + 2e6*(t > 3.3e-11 and t < 4.1e-11)]"));
    const double longest = survey_drives(magnet.cells(), 1e-10).narrowest_pulse;
    CHECK_THAT(longest, WithinRel(8e-12, 0.01));
    std::size_t fewer = 0;
    for (const double tolerance : {1e-4, 1e-6}) {
        magnet.state().fill({1, 0, 0});
        AdaptiveStepper<TestType> stepper(magnet, {tolerance, 1e-15, longest});
        const std::size_t steps = run_to(stepper, 1e-10);
        CHECK(steps > std::exchange(fewer, steps));
        CHECK(stepper.rejections() > 0);
        CHECK(test::distance(first_spin(magnet), damped_precession(1e5 * 1e-10 + 2e6 * 8e-12, 0.1)) < 10 * tolerance);
    }
}

TEST_CASE("Adaptive steps do not depend on whether a row fills its last vector") {
    const auto steps = [](std::size_t cells) {
        auto magnet = on_device(spins({.saturation = 8e5, .alpha = 0.1}, "[0, 0, 1e5]", cells));
        AdaptiveStepper<double> stepper(magnet, {1e-6, 1e-15, 1e-10});
        return run_to(stepper, 1e-10);
    };
    CHECK(steps(17) == steps(1));
}

TEST_CASE("Adaptive steps give a small oscillation its frequency and its damping") {
    constexpr double alpha = 1e-3;
    auto magnet = on_device(spins({.saturation = 8e5, .alpha = alpha}, "[0, 0, 1e5]"));
    const double omega = gamma0 * 1e5 / (1 + alpha * alpha);
    for (const double amplitude : {1e-2, 1e-4}) {
        magnet.state().fill({amplitude, 0, std::sqrt(1 - amplitude * amplitude)});
        AdaptiveStepper<double> stepper(magnet, {1e-6, 1e-15, 10 / omega});
        run_to(stepper, 60 * std::numbers::pi / omega);
        const Vector m = first_spin(magnet);
        CHECK(std::abs(std::atan2(m[1], m[0])) < 1e-5 * 60 * std::numbers::pi);
        CHECK_THAT(std::log(amplitude / std::hypot(m[0], m[1])), WithinRel(alpha * 60 * std::numbers::pi, 0.01));
    }
}

TEST_CASE("The survey finds a pulse's width, whether it has a sharp edge, rides on a wave or moves") {
    const auto survey = [](const std::string& field) {
        return survey_drives(Cells(spins({.saturation = 8e5}, "[0, 0, " + field + "]", 200)), 2e-9);
    };
    CHECK_THAT(survey("exp(-((t - 1e-9)/1e-11)^2)").narrowest_pulse, WithinRel(2e-11 * std::sqrt(std::log(2)), 0.01));
    CHECK_THAT(survey("(t > 1e-9)*exp(-abs(t - 1e-9)/1e-11)").narrowest_pulse, WithinRel(1e-11 * std::log(2), 0.01));
    CHECK(survey("(1e-9 < t < 1.33e-9) + 0.1*sin(2*pi*1e10*t)").narrowest_pulse > 1e-12);
    const DriveSurvey spot = survey("7*(abs(x - 5e-8 - 10*t) < 4e-9)*(t > 1e-9)*(t < 1.02e-9)");
    CHECK_THAT(spot.narrowest_pulse, WithinRel(2e-11, 0.01));
    CHECK(spot.peaks.field == 7);
    CHECK_THAT(survey("(x > 3e-7)*exp(-((t - 1.01e-9 - x/3e8)/1e-12)^2)").narrowest_pulse,
               WithinRel(2e-12 * std::sqrt(std::log(2)), 0.01));
    CHECK(std::isinf(survey("t/1e-9*(t < 1e-9) + (t > 1e-9)").narrowest_pulse));
}

TEST_CASE("A field that stops being finite ends an adaptive run, and leaves the last good state") {
    auto magnet = on_device(spins({.saturation = 8e5, .alpha = 0.1}, "[0, 0, 1e5 + sqrt(2e-11 - t)]"));
    AdaptiveStepper<double> stepper(magnet, {1e-9, 1e-15, 1e-11});
    CHECK_THROWS_WITH(run_to(stepper, 1e-10), ContainsSubstring("no step is short enough at t = 2e-11"));
    CHECK(test::distance(first_spin(magnet), damped_precession(1e5 * 2e-11, 0.1)) < 1e-7);
}

TEST_CASE("Above 0 K, a spin current along the field shifts the Langevin function as a field of a / alpha would") {
    constexpr double alpha = 0.5;
    constexpr double temperature = 300;
    Magnet description = spins({.saturation = 8e5, .alpha = alpha}, "[0, 0, 4e5]", 2048);
    description.temperatures = {temperature};
    const Vector z = coordinate_axes[2];
    description.drives.set(param::slonczewski_current, 4e12)
        .set(param::slonczewski_direction, z)
        .set(param::slonczewski_polarisation, 0.8);
    description.drives.set(param::spin_orbit_current, -2e12)
        .set(param::spin_orbit_direction, z)
        .set(param::spin_orbit_damping_like, 0.3);
    auto magnet = on_device<float>(description);
    FixedStepper<float> stepper(magnet, Scheme::heun);
    double sum = 0;
    for (std::uint64_t i = 0; i < 6000; ++i)
        stepper.step(0, 5e-14, i, false,
                     [&, i](std::span<const Observation> seen) { sum += i >= 1000 ? seen[0].m[2] : 0; });
    magnet.flush();

    const double a = hbar * (4e12 * 0.4 - 2e12 * 0.15) / (mu0 * elementary_charge * 8e5 * 2e-9);
    const double x = mu0 * 8e5 * 8e-27 * (4e5 + a / alpha) / (boltzmann * temperature);
    CHECK_THAT(sum / 5000, WithinAbs(1 / std::tanh(x) - 1 / x, 0.008));  // four standard errors
}

TEST_CASE("With one material and no demag, the general Heun step is the fused one") {
    const Magnet description{.grid = {{9, 4, 3}},
                             .regions = {{Parameters(preset("iron"))}},
                             .demag = false,
                             .temperatures = {100, 500},
                             .rescale_to_lattice = true,
                             .seed = 3};
    auto magnet = on_device(description);
    FixedStepper<double> stepper(magnet, Scheme::heun);
    Solver<double> fused(test::device(), magnet.cells().as_model().value());
    for (std::uint64_t i = 0; i < 10; ++i) {
        stepper.step(0, 2e-15, i);
        fused.step({2e-15});
    }
    // The fused step rounds the deviation to single precision.
    CHECK(test::relative_error(test::to_state(magnet.state().download()), test::download(fused)) < 1e-6);
}

TEST_CASE("A current carries a wall at the speed beta u / alpha") {
    const Material material{
        .saturation = 8e5, .stiffness = 1e-11, .alpha = 0.2, .uniaxial = 1e5, .easy_axis = {0, 0, 1}};
    Magnet description = spins(material, "[0, 0, 0]", 200);
    description.drives.set(param::zhang_li_current, Vector{-2e12, 0, 0}).set(param::zhang_li_beta, 0.2);
    auto magnet = on_device(description);
    test::State wall;
    for (std::size_t i = 0; i < 200; ++i) {
        const double s = (description.grid.position(0, i) - 150e-9) / 10e-9;
        wall.push_back({0, 1 / std::cosh(s), -std::tanh(s)});
    }
    magnet.state().upload(test::to_values<double>(wall));
    AdaptiveStepper<double> stepper(magnet, {1e-6, 1e-15, 1e-11});
    run_to(stepper, 0.4e-9);
    double position = 0;
    stepper.observe(0.4e-9, [&](std::span<const Observation> seen) { position = 200e-9 * (1 + seen[0].m[2]); });
    magnet.flush();
    const double u = bohr_magneton * 2e12 / (elementary_charge * 8e5 * (1 + 0.2 * 0.2));
    CHECK_THAT(position - 150e-9,
               WithinRel(u * 0.4e-9 * (1 - 0.04 / 6), 1e-3));  // central differences lose (dx / delta)^2 / 6
}
