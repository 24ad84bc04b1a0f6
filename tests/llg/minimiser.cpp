// The minimiser, against closed forms and the plain equations.
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/minimiser.hpp>

#include "chains.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;
using namespace fieldkiln::test;

namespace {

template <class Real>
DescentRecord<Real> minimise(Minimiser<Real>& minimiser, const Vector& field, const Minimisation& limits,
                             bool nudge = false) {
    minimiser.start({.added_field = field}, limits, nudge);
    while (minimiser.advance()) continue;
    return minimiser.record();
}

}  // namespace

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
