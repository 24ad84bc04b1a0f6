#include "properties.hpp"
#include "reference.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "thermal.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

TEST_CASE("Many more random models follow the reference", "[.long]") {
    test::check_random_model(GENERATE(range(100U, 160U)));
}

TEST_CASE("The Heisenberg lattice holds to 0.006 at the default step, through the transition", "[.long]") {
    const auto [reduced, alpha, duration] = GENERATE(table<double, double, double>({{0.25, 0.5, 20},
                                                                                    {0.5, 0.1, 20},
                                                                                    {0.75, 1, 50},
                                                                                    {1, 0.1, 50},
                                                                                    {1.25, 0.5, 200},
                                                                                    {1.443, 0.5, 1000},
                                                                                    {1.75, 1, 100},
                                                                                    {2, 0.5, 50}}));
    CAPTURE(reduced, alpha);
    const ThermalResult result = test::heisenberg(8, reduced, alpha, 32, duration);
    CHECK(result.abs_m.error < 0.002);
    CHECK_THAT(result.abs_m.value, WithinAbs(test::heisenberg_abs_m(8, reduced).value, 0.006));
}

// Needs 53 GB of device memory, so it runs only when named: test_llg "[.huge]".
TEST_CASE("A batch of more than 2^31 nodes is stepped and summed to its last cell", "[.huge]") {
    const Model model{
        .grid = {.cells = {700, 700, 630}}, .material = preset("cobalt"), .temperatures = std::vector(7, 0.0)};
    Solver<float> solver(test::device(), model);
    REQUIRE(solver.layout().owned_values() > std::size_t{1} << 31);
    // One turned spin, in the last value of each array. A small box with the same corner gives the expected result.
    const std::size_t last = solver.layout().owned_values() - 1;
    solver.state()[0].upload(std::vector{0.6F}, last);
    solver.state()[1].upload(std::vector{0.8F}, last);
    Model small = model;
    small.grid.cells = {8, 8, 8};
    test::State corner(512, {1, 0, 0});
    corner.back() = {0.6, 0.8, 0};
    for (int i = 0; i < 2; ++i) {
        solver.step({1e-14});
        corner = test::reference_step(small, 0, corner, {1e-14}, 0);
    }
    for (std::size_t c = 0; c < 3; ++c) {
        std::array<float, 2> values{};
        solver.state()[c].download(values, last - 1);
        CHECK_THAT(values[0], WithinAbs(corner[510][c], 1e-6));
        CHECK_THAT(values[1], WithinAbs(corner[511][c], 1e-6));
    }
    const auto seen = test::observe(solver);
    CHECK(seen[5].exchange == 0);
    CHECK_THAT(seen[6].m[0], WithinAbs(1, 1e-6));
    CHECK_THAT(seen[6].exchange, WithinRel(test::reference_observation(small, corner, {}).exchange, 1e-5));
}
