#include <fieldkiln/maxwell/time_step.hpp>

#include "checks.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;

TEST_CASE("The step is longer than the rule's safe one", "[step]") {
    const auto [integrator, upwind, safe] =
        GENERATE(table<Integrator, double, double>({{Integrator::low_storage_rk, 1, 2.5},
                                                    {Integrator::low_storage_rk, 0, 2.5},
                                                    {Integrator::rk4, 1, 1.5},
                                                    {Integrator::leapfrog, 0, 1.6}}));
    const Model model{.mesh = stored_mesh(GENERATE("cube_41_binary", "cube_n4_41_ascii")),
                      .order = 2,
                      .upwind = upwind,
                      .integrator = integrator};
    CHECK(stable_step(Coupling(model)).dt > step_by_rule(model, safe));
}

TEST_CASE("The step is stable, and one that is a fifth longer is not", "[step]") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) check_random_step(seed, 1, 4, 1.2);
}

TEST_CASE("The step names the cell that limits it, and why", "[step]") {
    Model model{.mesh = cube_mesh(6), .order = 1, .materials = {{}, {}}};
    const StableStep plain = stable_step(Coupling(model));
    CHECK_THAT(plain.spread, WithinAbs(1, 1e-6));
    const Index odd = 1234;
    model.material_of.resize(model.mesh->size());
    model.material_of[odd] = 1;
    const double fast = 100 / plain.dt;

    SECTION("faster waves") {
        model.materials[1] = {0.1, 0.1};
        const StableStep step = stable_step(Coupling(model));
        CHECK((step.cell == odd && step.cause == "its size"));
        CHECK_THAT(step.spread, WithinRel(10, 1e-6));
    }
    SECTION("a pole") {
        model.materials[1].poles = {Pole::drude(fast, 0)};
        const StableStep step = stable_step(Coupling(model));
        CHECK((step.cell == odd && step.cause == "its poles"));
        CHECK((step.dt * fast > 2.5 && step.dt * fast < 3.341));
    }
    SECTION("a layer") {
        model.layers = {{{odd}, [=](const Point&) { return Point{fast, 0, 0}; }}};
        const StableStep step = stable_step(Coupling(model));
        CHECK((step.cell == odd && step.cause == "its absorbing layer"));
        CHECK((step.dt * fast > 3.5 && step.dt * fast < 4.657));
    }
    SECTION("leapfrog takes poles implicitly") {
        model.integrator = Integrator::leapfrog;
        const double without = stable_step(Coupling(model)).dt;
        model.materials[1].poles = {Pole::drude(fast, 0)};
        CHECK(stable_step(Coupling(model)).dt == without);
    }
}

TEST_CASE("The step is in proportion to the size of the mesh", "[step]") {
    const auto step = [](double unit) {
        return stable_step(Coupling({.mesh = stored_mesh("sphere_order2_22_binary", unit), .order = 1})).dt / unit;
    };
    CHECK_THAT(step(1e-9), WithinRel(step(1e4), 0.01));
}
