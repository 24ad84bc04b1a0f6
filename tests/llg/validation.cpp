// Dynamics at 0 K against closed forms and OOMMF.
#include <complex>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/time_step.hpp>

#include "reference.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

namespace {

template <class Real>
void run(Solver<Real>& solver, double duration, double longest_step, const Vector& field = {}) {
    const auto steps = static_cast<int>(std::ceil(duration / longest_step - 1e-9));
    for (int i = 0; i < steps; ++i) solver.step({duration / steps, field, field});
}

}  // namespace

TEST_CASE("One spin precesses and relaxes as the closed form says, to second order in the step") {
    const Model model{.material = {.saturation = 8e5, .alpha = 0.1}, .gamma0 = 2.211e5};
    Solver<double> solver(test::device(), model);
    const auto error = [&](double dt) {
        solver.state().fill({1, 0, 0});
        run(solver, 100e-12, dt, {0, 0, 1e5});
        return test::distance(test::download(solver)[0], {-0.5660437638, 0.7957153562, 0.2154797657});
    };
    CHECK_THAT(error(1e-12) / error(0.5e-12), WithinAbs(4, 0.05));
    CHECK_THAT(error(1e-13) / error(0.5e-13), WithinAbs(4, 0.05));
    CHECK(error(accurate_step(model, 1e5)) < 2.2 * 1e-4);  // 1e-4 of the 2.2 rad that it turns
}

TEST_CASE("The fused step's exchange, anisotropy and Zeeman terms agree with OOMMF") {
    const Material material{.saturation = 8e5,
                            .stiffness = 1.3e-11,
                            .alpha = 0.1,
                            .uniaxial = 5e5,
                            .easy_axis = {0.6, 0, 0.8},
                            .cubic = 4.8e4,
                            .cubic_axes = {{{0.8, 0.6, 0}, {-0.6, 0.8, 0}, {0, 0, 1}}}};
    Solver<double> solver(test::device(), {{.cells = {9, 6, 4}, .cell_size = {2e-9, 3e-9, 5e-9}}, material, 2.211e5});
    const test::State start = test::oommf("m");
    test::upload(solver, start);
    const Observation seen = test::observe(solver, {1e4, -2e4, 3e4})[0];
    CHECK_THAT(seen.exchange, WithinRel(2.614265336940083e-18, 1e-12));
    CHECK_THAT(seen.uniaxial, WithinRel(1.980127314897729e-18, 1e-12));
    CHECK_THAT(seen.cubic, WithinRel(5.813874482811544e-20, 1e-12));
    CHECK_THAT(seen.zeeman, WithinRel(-4.744710956896320e-20, 1e-12));

    // A step of 1e-7 rad gives dm/dt to that much truncation and to 1e-9 of rounding.
    constexpr double dt = 1e-19;
    solver.step({dt});
    const test::State end = test::download(solver);
    const std::array fields{test::oommf("H_exchange"), test::oommf("H_uniaxial"), test::oommf("H_cubic")};
    for (std::size_t i = 0; i < start.size(); ++i) {
        Vector h{};
        for (std::size_t c = 0; c < 3; ++c) h[c] = fields[0][i][c] + fields[1][i][c] + fields[2][i][c];
        const Vector torque = cross(start[i], h);
        const Vector damping = cross(start[i], torque);
        for (std::size_t c = 0; c < 3; ++c) {
            REQUIRE_THAT((end[i][c] - start[i][c]) / dt,
                         WithinAbs(-2.211e5 / 1.01 * (torque[c] + 0.1 * damping[c]), 1e-6 * 1e12));
        }
    }
}

TEST_CASE("A relaxed Bloch wall has the tanh profile and the energy 4 sqrt(A K), to second order in the cell size") {
    const Material material{.saturation = 8e5, .stiffness = 1e-11, .alpha = 1, .uniaxial = 4e5, .easy_axis = {0, 0, 1}};
    const double delta = 5e-9;
    const auto errors = [&](std::size_t cells_per_width) {
        const double dx = delta / static_cast<double>(cells_per_width);
        const Model model{{.cells = {24 * cells_per_width, 1, 1}, .cell_size = {dx, 1e-9, 1e-9}}, material};
        Solver<double> solver(test::device(), model);
        const Walls too_wide{.positions = {12 * delta}, .width = 1.5 * delta, .domain = {0, 0, 1}};
        solver.state().upload(sample<double>(to_expression(too_wide), model.grid));
        run(solver, 200e-12, accurate_step(model, 0));
        double profile = 0;
        const test::State m = test::download(solver);
        for (std::size_t i = 0; i < m.size(); ++i)
            profile = std::max(profile, std::abs(m[i][2] - std::tanh(model.grid.position(0, i) / delta - 12)));
        return std::pair(profile,
                         std::abs(test::observe(solver)[0].total_energy() / 1e-18 / (4 * std::sqrt(1e-11 * 4e5)) - 1));
    };
    const auto [coarse_profile, coarse_energy] = errors(3);
    const auto [fine_profile, fine_energy] = errors(6);
    CHECK_THAT(coarse_profile / fine_profile, WithinAbs(4, 0.2));
    CHECK_THAT(coarse_energy / fine_energy, WithinAbs(4, 0.2));
    CHECK(fine_energy < 1.0 / 36 / 20);  // the leading term is (dx / delta)^2 / 24
}

TEMPLATE_TEST_CASE("Spin waves follow the lattice dispersion at the default step", "", float, double) {
    constexpr std::size_t cells = 32;
    constexpr double dx = 2e-9;
    const Vector field{0, 0, 1e5};
    const Model model{{.cells = {1, cells, 1}, .cell_size = {dx, dx, dx}, .periodic = {false, true, false}},
                      {.saturation = 8e5, .stiffness = 1.3e-11}};
    Solver<TestType> solver(test::device(), model);
    for (const int mode : {1, 5, 16}) {
        const double k_dx = 2 * std::numbers::pi * mode / cells;
        test::State wave;
        for (std::size_t i = 0; i < cells; ++i)
            wave.push_back({1e-3 * std::cos(k_dx * static_cast<double>(i)),
                            1e-3 * std::sin(k_dx * static_cast<double>(i)), std::sqrt(1 - 1e-6)});
        test::upload(solver, wave);
        const double omega =
            model.gamma0 * (field[2] + 2 / (mu0 * 8e5) * 1.3e-11 * 4 / (dx * dx) * std::pow(std::sin(k_dx / 2), 2));
        run(solver, 3 / omega, accurate_step(model, field[2]), field);
        const Vector m = test::download(solver)[0];
        CHECK_THAT(std::arg(std::complex(m[0], m[1])), WithinRel(3, 1e-4));
    }
}
