// Equilibrium at the default step, against Boltzmann statistics.
#include "thermal.hpp"

#include <fieldkiln/io/table.hpp>
#include <fieldkiln/llg/time_step.hpp>

#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

namespace {

constexpr double temperature = 300;
constexpr double volume = 8e-27;
constexpr double saturation = 1e6;

Model free_spins(double alpha) {
    return {{.cells = {32, 16, 8}, .cell_size = {2e-9, 2e-9, 2e-9}},
            {.saturation = saturation, .alpha = alpha},
            mu0 * 1.76e11,
            {temperature}};
}

/// The time average of one observed value, after several rotational diffusion times.
numerics::Estimate average(const Model& model, const Step& step,
                           const std::function<double(const Observation&)>& value) {
    Solver<float> solver(test::device(), model);
    const auto settling = static_cast<int>(3 / (model.diffusion_per_kelvin() * temperature * step.dt));
    numerics::BlockSeries series(1);
    for (int i = 0; i < settling; ++i) solver.step(step);
    for (int i = 0; i < 12'000; ++i)
        solver.step(step, [&](std::span<const Observation> seen) { series.add(std::array{value(seen[0])}); });
    solver.flush();
    return {series.mean(0, 0), numerics::correlated_error({series.block_means(0, 0)})};
}

double field_for(double x) { return x * boltzmann * temperature / (mu0 * saturation * volume); }

}  // namespace

ThermalResult test::heisenberg(std::size_t edge, double reduced_temperature, double alpha, std::size_t replicas,
                               double duration) {
    constexpr double dx = 2e-9;
    const Material material{.saturation = saturation, .stiffness = 1e-11, .alpha = alpha};
    const double kelvin = reduced_temperature * 2 * material.stiffness * dx / boltzmann;
    const Model model{.grid = {{edge, edge, edge}, {dx, dx, dx}, {true, true, true}},
                      .material = material,
                      .temperatures = std::vector(replicas, kelvin)};
    Solver<float> solver(device(), model);
    ThermalAverages averages(model, {kelvin});
    const Step step{accurate_step(model, 0)};
    const auto steps =
        static_cast<int>(duration * reduced_temperature / (model.diffusion_per_kelvin() * kelvin * step.dt));
    for (int i = 0; i < steps / 10; ++i) solver.step(step);
    for (int i = 0; i < steps; ++i) solver.step(step, [&](std::span<const Observation> seen) { averages.add(seen); });
    solver.flush();
    return averages.results(false).at(0);
}

numerics::Estimate test::heisenberg_abs_m(std::size_t edge, double reduced_temperature) {
    const io::Table table = io::read_table(FIELDKILN_SOURCE_DIR "/tests/data/heisenberg_mc.csv");
    std::size_t row = 0;
    while (table["L"].at(row) != static_cast<double>(edge) || table["kT_over_J"][row] != reduced_temperature) ++row;
    return {table["abs_m"][row], table["abs_m_err"][row]};
}

TEST_CASE("Free spins in a field follow the Langevin function") {
    const Model model = free_spins(GENERATE(0.1, 1.0));
    const double x = GENERATE(1.0, 3.0, 10.0);
    const Vector field{0, 0, field_for(x)};
    const auto [mean, error] = average(model, {accurate_step(model, field[2]), field, field},
                                       [](const Observation& seen) { return seen.m[2]; });
    CHECK(error < 0.003);
    CHECK_THAT(mean, WithinAbs(1 / std::tanh(x) - 1 / x, 4 * error + 0.003));
}

TEST_CASE("Free uniaxial spins have the Boltzmann mean of (m.u)^2") {
    Model model = free_spins(GENERATE(0.1, 1.0));
    const auto [s, expected] = GENERATE(table<double, double>({{2, 0.531265}, {5, 0.764266}}));
    model.material.uniaxial = s * boltzmann * temperature / volume;
    model.material.easy_axis = {0.6, 0, 0.8};
    const double full_energy = s * boltzmann * temperature * static_cast<double>(model.grid.count());
    const auto [mean, error] = average(model, {.dt = accurate_step(model, 0), .with_energy = true},
                                       [&](const Observation& seen) { return 1 - seen.uniaxial / full_energy; });
    CHECK(error < 0.003);
    CHECK_THAT(mean, WithinAbs(expected, 4 * error + 0.003));
}

TEST_CASE("The correction removes the bias of first order, which a long plain step shows") {
    Model model = free_spins(0.5);
    const Vector field{0, 0, field_for(2)};
    const Step step{0.02 / (model.diffusion_per_kelvin() * temperature), field, field};
    const double exact = 1 / std::tanh(2) - 0.5;
    const auto bias = [&] {
        return average(model, step, [](const Observation& seen) { return seen.m[2]; }).value - exact;
    };
    // kappa D dt x L'(x) = 1.7 * 0.02 * 0.348, less a tenth or so at second order. The statistical error is 0.0005.
    CHECK(std::abs(bias()) < 0.003);
    model.correct_step_bias = false;
    CHECK_THAT(bias(), WithinAbs(0.0118, 0.003));
}

TEST_CASE("A periodic cube is the Heisenberg lattice") {
    const ThermalResult result = test::heisenberg(8, 1, 0.5, 16, 60);
    CHECK(result.abs_m.error < 0.0015);
    CHECK_THAT(result.abs_m.value, WithinAbs(test::heisenberg_abs_m(8, 1).value, 0.006));
}

TEST_CASE("The mean of many free spins is a Gaussian vector, with its susceptibility and Binder cumulant") {
    Model model = free_spins(1);
    model.grid.cells = {16, 4, 4};
    model.temperatures.assign(32, temperature);
    Solver<float> solver(test::device(), model);
    ThermalAverages averages(model, {temperature});
    const Step step{accurate_step(model, 0)};
    constexpr int steps = 30'000;
    for (int i = 0; i < steps; ++i) solver.step(step, [&](std::span<const Observation> seen) { averages.add(seen); });
    solver.flush();
    const ThermalResult result = averages.results(true).at(0);

    const auto agrees = [](const numerics::Estimate& estimate, double exact) {
        CHECK(estimate.error < 0.05 * exact);
        CHECK_THAT(estimate.value, WithinAbs(exact, 4 * estimate.error));
    };
    const double share = 8 / (3 * std::numbers::pi);  // <|m|>^2 / <m^2> for a Maxwell distribution
    agrees(result.abs_m, std::sqrt(share / 256));
    agrees(result.susceptibility, mu0 * saturation * volume * (1 - share) / (boltzmann * temperature));
    agrees(result.binder, 4.0 / 9 + 2.0 / (9 * 256));
    // Each component decays as exp(-2 D t) and has the variance 1 / 3N, so its mean over a time T has 1 / (3 N D T).
    const double diffusion_times = 32 * steps / 2.0 * step.dt * model.diffusion_per_kelvin() * temperature;
    CHECK_THAT(result.m[1].error, WithinRel(std::sqrt(1 / (3 * 256 * diffusion_times)), 0.2));
}

TEST_CASE("A Curie point needs a peak inside the range and a loss of order") {
    const auto sweep = [](double last_abs_m, double last_susceptibility) {
        return curie_temperature(
            {{.temperature = 300, .abs_m = {last_abs_m, 0}, .susceptibility = {last_susceptibility, 0}},
             {.temperature = 0, .abs_m = {1, 0}},
             {.temperature = 200, .abs_m = {0.5, 0}, .susceptibility = {5, 0}},
             {.temperature = 100, .abs_m = {0.9, 0}, .susceptibility = {1, 0}}});
    };
    CHECK_THAT(sweep(0.1, 1).value_or(numerics::Estimate{}).value, WithinAbs(200, 1e-9));
    CHECK_FALSE(sweep(0.1, 6));
    CHECK_FALSE(sweep(0.85, 1));
}
