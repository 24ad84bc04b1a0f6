#include "benchmarks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <complex>
#include <fieldkiln/driver/bench.hpp>
#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/thermal_averages.hpp>
#include <fieldkiln/numerics/predictor_corrector.hpp>

namespace fieldkiln::llg {
namespace {

using std::numbers::pi;
using Cells = std::array<std::size_t, 3>;

// A cobalt wire at LLG3D's cell size and step, cold enough for linear theory. Speed does not depend on temperature.
constexpr Step step{.dt = 1e-14, .field_start = {1e4, 0, 0}, .field_end = {1e4, 0, 0}};
constexpr double temperature = 100;
constexpr double wave_angle = 0.05;
constexpr int checked_steps = 10;

Model wire(const Cells& cells, std::size_t systems, bool thermal) {
    Model model{
        .grid = {.cells = cells, .periodic = {true, false, false}}, .material = preset("cobalt"), .temperatures = {}};
    for (std::size_t i = 0; i < systems; ++i)
        model.temperatures.push_back(thermal ? temperature - static_cast<double>(i) : 0);
    return model;
}

/// omega dt of the spin wave with these phase steps between neighbours.
double mode_angle(const Model& model, const Vector& phases) {
    double energy = model.material.uniaxial;
    for (std::size_t a = 0; a < 3; ++a) {
        energy += model.material.stiffness * (2 - 2 * std::cos(phases[a])) / std::pow(model.grid.cell_size[a], 2);
    }
    return model.precession_rate() * step.dt * (step.field_start[0] + model.material.field_per_energy() * energy);
}

/// 1 - mx after some steps from saturation: each mode gathers noise, and decays by the scheme's own factor.
double expected_heating(const Model& model) {
    const double alpha = model.material.alpha;
    const double kick = 2 * model.diffusion_per_kelvin() * temperature * step.dt;
    // The modes of a long axis are sampled.
    Cells modes{};
    for (std::size_t a = 0; a < 3; ++a) modes[a] = std::min<std::size_t>(model.grid.cells[a], 96);
    double sum = 0;
    for (std::size_t mode = 0; mode < modes[0] * modes[1] * modes[2]; ++mode) {
        const Cells index{mode % modes[0], mode / modes[0] % modes[1], mode / modes[0] / modes[1]};
        Vector phases{};
        for (std::size_t a = 0; a < 3; ++a) {
            phases[a] =
                (model.grid.periodic[a] ? 2 : 1) * pi * static_cast<double>(index[a]) / static_cast<double>(modes[a]);
        }
        const double angle = mode_angle(model, phases);
        const double decay = std::pow(numerics::heun_gain(angle, alpha), 2);
        sum += std::norm(std::complex(1 - alpha * angle / 2, angle / 2)) * (1 - std::pow(decay, checked_steps)) /
               (1 - decay);
    }
    return kick * sum / static_cast<double>(modes[0] * modes[1] * modes[2]);
}

/// Starts a spin wave of sixteen cells along x, and returns the 1 - mx that will be left of it.
template <class Real>
double start_wave(Solver<Real>& solver) {
    const Model& model = solver.model();
    const double k = 2 * pi / (16 * model.grid.cell_size[0]);
    const auto m =
        expr::parse(fmt::format("[1, {0}*cos({1}*x), {0}*sin({1}*x)]", wave_angle, k), {expr::position_variables});
    solver.state().upload(sample<Real>(m, model.grid));
    const double gain = numerics::heun_gain(mode_angle(model, {2 * pi / 16, 0, 0}), model.material.alpha);
    return std::pow(wave_angle * std::pow(gain, checked_steps), 2) / 2;
}

template <class Real>
driver::BenchmarkResult run(runtime::Device& device, const Model& model) {
    Solver<Real> solver(device, model);
    const double expected = model.hottest() > 0 ? expected_heating(model) : start_wave(solver);
    double error = 0;
    for (int i = 0; i < checked_steps; ++i) solver.step(step);
    solver.observe({}, [&](std::span<const Observation> seen) { error = (1 - seen[0].m[0]) / expected - 1; });
    solver.flush();
    if (!(std::abs(error) < 0.03))
        throw Error(fmt::format("the magnetisation is {:.1f} % off spin-wave theory", 100 * error));

    ThermalAverages averages(model, model.temperatures);
    const double seconds = driver::seconds_per_step([&](std::size_t steps) {
        for (std::size_t i = 0; i < steps; ++i)
            solver.step(step, [&](std::span<const Observation> seen) { averages.add(seen); });
        solver.flush();
    });
    const auto cells = static_cast<double>(solver.layout().owned_values());
    return {seconds, cells, 6 * sizeof(Real) * cells, static_cast<double>(device.memory_in_use()), error};
}

}  // namespace

std::vector<driver::Benchmark> thermal_benchmarks(const runtime::DeviceInfo& device) {
    using runtime::Precision;
    std::vector<driver::Benchmark> all;
    const auto add = [&](const Cells& cells, std::size_t systems, bool thermal, Precision precision) {
        const std::string name =
            fmt::format("{}{}{}", fmt::join(cells, "x"), systems > 1 ? fmt::format(", {} temperatures", systems) : "",
                        thermal ? "" : ", T = 0");
        all.push_back(
            {name, precision, work_unit, [model = wire(cells, systems, thermal), precision](runtime::Device& target) {
                 return runtime::with_precision(precision, [&]<class Real>(Real) { return run<Real>(target, model); });
             }});
    };
    for (const Precision precision : {Precision::float32, Precision::float64}) {
        add({300, 21, 21}, 1, true, precision);
        add({300, 21, 21}, 32, true, precision);
        add({128, 128, 128}, 1, true, precision);
        if (!device.gpu) continue;
        add({256, 256, 256}, 1, true, precision);
        add({420, 420, 420}, 1, true, precision);
    }
    add({256, 256, 1}, 1, false, Precision::float64);
    add({64, 64, 64}, 1, false, Precision::float64);
    return all;
}

}  // namespace fieldkiln::llg
