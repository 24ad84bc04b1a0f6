// The Runge-Kutta schemes, the spin torques and the minimiser, against closed forms.
#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/llg/drive_survey.hpp>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/minimiser.hpp>
#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/stepper.hpp>

#include "plain_magnet.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

namespace {

constexpr double gamma0 = 2.211e5;

expr::Value formula(const std::string& text) { return expr::parse(text, {expr::all_variables}); }

Magnet spins(const Material& material, const std::string& field, std::size_t count = 1) {
    Magnet magnet{.grid = {{count, 1, 1}, {2e-9, 2e-9, 2e-9}},
                  .regions = {{Parameters(material)}},
                  .demag = false,
                  .gamma0 = gamma0};
    magnet.drives.set(param::field, formula(field));
    return magnet;
}

template <class Real = double>
DeviceMagnet<Real> on_device(const Magnet& magnet) {
    return {test::device(), std::make_shared<const Cells>(magnet), true};
}

template <class Real>
Vector first_spin(DeviceMagnet<Real>& magnet) {
    return test::to_state(magnet.state().download())[0];
}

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

template <class Real>
DescentRecord<Real> minimise(Minimiser<Real>& minimiser, const Vector& field, const Minimisation& limits,
                             bool nudge = false) {
    minimiser.start({.added_field = field}, limits, nudge);
    while (minimiser.advance()) continue;
    return minimiser.record();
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
        // At a jump the estimate can be a hundred times below the error.
        CHECK(test::distance(first_spin(magnet), damped_precession(1e5 * 1e-10 + 2e6 * 8e-12, 0.1)) < 200 * tolerance);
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

TEMPLATE_TEST_CASE("The minimiser follows a Stoner-Wohlfarth particle to its switching field, and no further", "",
                   float, double) {
    auto magnet = on_device<TestType>(spins({.saturation = 8e5, .uniaxial = 1e5}, "[0, 0, 0]"));
    Minimiser<TestType> minimiser(magnet);
    const double anisotropy_field = 2 * 1e5 / (mu0 * 8e5);
    test::Random random(9);
    for (int trial = 0; trial < 8; ++trial) {
        const double angle = trial == 0 ? 0 : random.real(0.1, 1.3);
        const double switching =
            anisotropy_field /
            std::pow(std::cbrt(std::pow(std::sin(angle), 2)) + std::cbrt(std::pow(std::cos(angle), 2)), 1.5);
        CAPTURE(angle);
        magnet.state().fill({1, 0, 0});
        for (const double share : {0.5, 0.9, 0.99, 0.999, 1.001}) {
            minimise(minimiser, scaled({-std::cos(angle), std::sin(angle), 0}, share * switching), {}, true);
            CHECK((first_spin(magnet)[0] > 0) == (share < 1));
        }
    }
}

TEST_CASE("The minimiser stops at the torque asked for or at the rounding floor, and otherwise fails") {
    Magnet description = spins({.saturation = 8e5, .stiffness = 1e-11, .uniaxial = 1e5}, "[0, 1e4*sin(x/2e-8), 0]", 50);
    const test::PlainMagnet plain(description);
    auto magnet = on_device(description);
    Minimiser<double> minimiser(magnet);
    const auto torque = [&] {
        double largest = 0;
        for (const Vector& rate : plain.rate(test::to_state(magnet.state().download()), 0))
            largest = std::max(largest, length(rate) / gamma0);
        return largest;
    };
    CHECK_THROWS_WITH(minimise(minimiser, {}, {1, 7}), ContainsSubstring("reached max_iterations after 7"));
    for (const double target : {1e2, 3e1, 1.0, 1e-3}) {
        const auto record = minimise(minimiser, {}, {target});
        CHECK(record.stop == Stop::max_torque);
        CHECK(record.torque <= target);
        CHECK_THAT(torque(), WithinRel(record.torque, 1e-4));  // so the state is the one that was judged
    }
    const auto record = minimise(minimiser, {}, {0});
    CHECK(record.stop == Stop::rounding_floor);
    CHECK(record.torque < 2.3e-16 * 2 * 2.1e7);

    // A long time without a lower torque or a way gone is a stall.
    minimiser.resume({.added_field = {0, 0, 1}}, {}, {.best = 1, .since_progress = 9999});
    CHECK_THROWS_WITH(
        [&] {
            while (minimiser.advance()) continue;
        }(),
        ContainsSubstring("stalled"));
}

TEST_CASE("One wall's fall does not carry another over its barrier") {
    Magnet description = spins({5.8e5, 1.5e-11, 1, 3e5, {0, 0, 1}}, "[0, 0, 0]", 750);
    // A wall leaves these pins between 18 and 20 mT.
    description.regions[0].material.set(
        param::uniaxial, formula("3e5*(1 - 0.1*exp(-((x - 3e-7)/1e-8)^2) - 0.1*exp(-((x - 7e-7)/1e-8)^2))"));
    auto magnet = on_device(description);
    const auto walls = formula(
        "[0, 1/cosh((x - 2e-7)/7e-9) + 1/cosh((x - 1.4e-6)/7e-9), tanh((x - 2e-7)/7e-9)*tanh((x - 1.4e-6)/7e-9)]");
    magnet.state().upload(sample<double>(walls, description.grid));
    Minimiser<double> minimiser(magnet);
    minimise(minimiser, {0, 0, 0.016 / mu0}, {});
    const test::State m = test::to_state(magnet.state().download());
    for (const auto& [cell, sign] : {std::pair{140, 1}, {165, -1}, {335, -1}, {360, 1}}) CHECK(sign * m[cell][2] > 0.9);
}

TEST_CASE("In single precision, a stiff cell's rounding does not excuse the torque in the others") {
    Magnet description = spins({.saturation = 8e5, .stiffness = 1e-11}, "[0, 0, 0]", 20);
    description.regions[0].material.set(param::saturation, formula("conditional(abs(x - 21e-9) < 1e-9, 1, 8e5)"));
    auto magnet = on_device<float>(description);
    Minimiser<float> minimiser(magnet);
    minimise(minimiser, {0, 1e4, 0}, {});
    CHECK(test::distance(first_spin(magnet), {0, 1, 0}) < 1e-3);
}
