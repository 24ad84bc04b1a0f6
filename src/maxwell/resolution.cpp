// Whether the step and the mesh suit a case.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/driver/common_keys.hpp>
#include <numbers>

#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

double signal_top(const Problem& problem) {
    double top = 0;
    for (const Signal& signal : problem.signals) top = std::max(top, signal.band.value_or(Band{}).high);
    return top;
}

/// Its size, so that a skin depth counts as well as a wavelength.
double wavenumber(const Material& material, double omega) {
    const Complex i(0, 1);
    Complex eps = material.eps_r + i * material.sigma / (eps0 * omega);
    for (const Pole& pole : material.poles) {
        eps += pole.strength / (pole.resonance * pole.resonance - omega * omega - i * pole.damping * omega) +
               i * pole.conductivity / (eps0 * omega);
    }
    return omega / c0 * std::sqrt(std::abs(eps) * material.mu_r);
}

}  // namespace

double top_frequency(const Problem& problem) {
    double top = problem.resonances ? problem.resonances->band.high : 0;
    for (const double frequency : problem.watch.frequencies) top = std::max(top, frequency);
    for (const Watch::Transform& transform : problem.watch.transforms)
        top = std::max(top, transform.frequencies.back());
    return top > 0 ? top : signal_top(problem);
}

void choose_step(const Entry& root, Problem& problem, std::vector<std::string>& warnings) {
    constexpr double surely_unstable = 1.3;
    constexpr double steps_per_period = 20;
    const StableStep& stable = problem.stable = stable_step(*problem.coupling);
    const double top = std::max(top_frequency(problem), signal_top(problem));
    problem.dt = driver::settle_time_step(root.input(), std::min(stable.dt, 1 / (steps_per_period * top)));
    if (4 * top * problem.dt > 1)
        root.fail("time.dt", fmt::format("is too long to follow {:.3g} Hz; leave it out", top));
    if (problem.dt <= stable.dt * (1 + 1e-9)) return;
    const std::string excess = fmt::format("{:.4g} s is above the stable step, {:.3g} s, which {} sets by {}",
                                           problem.dt, stable.dt, problem.mesh().describe(stable.cell), stable.cause);
    if (problem.dt > surely_unstable * stable.dt) root.fail("time.dt", excess);
    warnings.push_back(fmt::format("time.dt: {}; the fields may grow without bound", excess));
}

void check_resolution(const Problem& problem, std::vector<std::string>& warnings) {
    constexpr double least_points = 6;  // to a wavelength, where errors reach a few per cent
    const double top = top_frequency(problem);
    if (top == 0) return;
    const Model& model = problem.coupling->model();
    std::vector<double> wavenumbers(model.materials.size());
    std::ranges::transform(model.materials, wavenumbers.begin(),
                           [&](const Material& material) { return wavenumber(material, two_pi * top); });
    // The cube of the phase across the brick that six such cells would fill.
    std::vector<float> phases(model.mesh->size());
    for (Index cell = 0; cell < phases.size(); ++cell) {
        const double k = wavenumbers[model.material_of.empty() ? 0 : model.material_of[cell]];
        phases[cell] = static_cast<float>(6 * model.mesh->straight(cell).volume * k * k * k);
    }
    for (const Layer& layer : model.layers) {
        for (const Index cell : layer.cells) phases[cell] = 0;
    }
    const auto worst = std::ranges::max_element(phases);
    const double points = two_pi * model.order / std::cbrt(static_cast<double>(*worst));
    if (points >= least_points) return;
    warnings.push_back(
        fmt::format("the mesh is too coarse for {:.4g} Hz: {} has {:.2g} points to a wavelength, and {} are needed; "
                    "refine it or raise `order`",
                    top, model.mesh->describe(static_cast<Index>(worst - phases.begin())), points, least_points));
}

}  // namespace fieldkiln::maxwell
