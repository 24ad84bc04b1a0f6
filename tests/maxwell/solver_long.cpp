#include <fieldkiln/maxwell/time_step.hpp>
#include <map>
#include <numbers>

#include "checks.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;

namespace {

// The lowest mode of the unit sphere, when E is zero.
constexpr double sphere_wavenumber = 2.743707269992269;
Fields sphere_mode(const Point& at) {
    const double r = std::hypot(at[0], at[1], at[2]);
    const double size = std::sph_bessel(1, sphere_wavenumber * r) / r;
    return {{}, {-size * at[1], size * at[0], 0}};
}

template <class Real>
double error_after(const Model& model, const Field& mode, double rate) {
    Trial<Real> trial(model);
    trial.start(mode);
    trial.run(2 * std::numbers::pi / rate, trial.stable_step());
    return trial.error(mode);
}

}  // namespace

TEMPLATE_TEST_CASE("The cube's mode converges as in an independent program", "[.long][accuracy]", float, double) {
    const auto close = [](double error, double right) {
        CAPTURE(error, right);
        CHECK(std::abs(error - right) <= 0.05 * right + (sizeof(TestType) == sizeof(float) ? 1e-5 : 0));
    };
    const std::map<int, std::vector<double>> table{{2, {3.98e-1, 7.84e-2, 1.57e-2, 2.90e-3, 4.79e-4, 7.01e-5}},
                                                   {4, {9.17e-2, 9.55e-3, 1.05e-3, 9.84e-5, 8.13e-6, 5.97e-7}},
                                                   {8, {1.99e-2, 1.21e-3, 6.66e-5}}};
    std::array<double, max_order> coarser{};
    for (const auto& [bricks, errors] : table) {
        for (int order = 1; order <= std::ssize(errors); ++order) {
            CAPTURE(bricks, order);
            const double error = cube_error<TestType>("cube_n" + std::to_string(bricks) + "_41_ascii", order);
            close(error, errors[order - 1]);
            if (bricks > 2 && (sizeof(TestType) == sizeof(double) || error > 5e-5))
                CHECK(std::log2(coarser[order - 1] / error) >= order + 0.7);
            coarser[order - 1] = error;
        }
    }
    const std::array unstructured{9.81e-2, 1.12e-2, 1.11e-3, 1.17e-4};
    for (const char* const encoding :
         {"22_ascii", "22_binary", "41_ascii", "41_binary", "nogroups_22_ascii", "nogroups_41_ascii",
          "overlap_22_ascii", "overlap_41_ascii", "parametric_41_ascii", "part3_22_ascii", "part3_41_ascii",
          "part3_ghosts_41_binary", "sparse_tags_41_ascii", "sparse_tags_41_binary"}) {
        for (int order = 1; order <= 4; ++order) {
            CAPTURE(encoding, order);
            close(cube_error<TestType>(std::string("cube_") + encoding, order), unstructured[order - 1]);
        }
    }
}

TEMPLATE_TEST_CASE("The GPU and the CPU form of every term agree at every order", "[.long][solver]", float, double) {
    const int order = GENERATE(range(1, max_order + 1));
    const Integrator integrator = order % 2 == sizeof(TestType) / 8 ? Integrator::leapfrog : Integrator::low_storage_rk;
    CAPTURE(order, integrator);
    CHECK(difference_of_forms<TestType>(3, order, integrator) < 2000 * std::numeric_limits<TestType>::epsilon());
}

TEST_CASE("Bending the cells of the cube hardly changes its errors", "[.long][curved]") {
    const int order = GENERATE(range(1, max_order + 1));
    CAPTURE(order);
    CHECK(error_after<double>({.mesh = bent_cube(3), .order = order}, cube_mode(1, 0), cube_mode_rate()) <
          2 * error_after<double>({.mesh = cube_mesh(3), .order = order}, cube_mode(1, 0), cube_mode_rate()));
}

TEST_CASE("The sphere's mode converges until the error is that of the mesh's volume", "[.long][curved]") {
    const auto error = [](int order) {
        return error_after<double>({.mesh = stored_mesh("sphere_order2_41_ascii"), .order = order}, sphere_mode,
                                   c0 * sphere_wavenumber);
    };
    const double phase_error = 2 * std::numbers::pi * (1 - std::cbrt(4.187769139 * 3 / (4 * std::numbers::pi)));
    const std::array errors{error(1), error(2), error(3), error(4)};
    CHECK(std::ranges::is_sorted(errors, std::greater{}));
    CHECK_THAT(errors.back(), WithinRel(phase_error, 0.2));
}

TEST_CASE("Curved cells keep the energy with the centred flux", "[.long][curved]") {
    Trial<double> trial(
        {.mesh = stored_mesh("sphere_order2_41_ascii"), .order = 2, .upwind = 0, .integrator = Integrator::leapfrog});
    trial.start(noise);
    const double dt = trial.stable_step() / 4;
    const double first = trial.energy();
    for (int i = 0; i < 10; ++i) {
        trial.step(dt, 500);
        CHECK_THAT(trial.energy(), WithinRel(first, 0.01));
    }
}

TEST_CASE("The step is stable and near the limit for random models of every order", "[.long][step]") {
    const int order = GENERATE(range(1, max_order + 1));
    for (int seed = 0; seed < 48 / order; ++seed) check_random_step(100 * order + seed, order, order < 3 ? 9 : 4, 1.2);
}

TEST_CASE("The step is stable on a coarse coaxial line, whose curved cells are all alike", "[.long][step]") {
    const Model model{.mesh = stored_mesh("coax_order2_41_ascii"), .order = GENERATE(range(1, max_order + 1))};
    CAPTURE(model.order);
    CHECK(growth_of_noise(model, stable_step(Coupling(model)).dt, 200) < bounded);
}

TEST_CASE("The step is stable in random media", "[.long][step]") {
    for (int seed = 0; seed < 100; ++seed) check_random_step_with_media(seed, 1 + seed % 2);
}
