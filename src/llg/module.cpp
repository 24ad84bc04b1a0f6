// From a case to a plan: the time step, the memory and the initial state.
#include <fieldkiln/llg/module.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <fieldkiln/llg/time_step.hpp>
#include <utility>

#include "benchmarks.hpp"
#include "figures.hpp"
#include "schema.hpp"
#include "simulation.hpp"

namespace fieldkiln::llg {
namespace {

/// The greatest finite length of a vector of time, from samples over the run.
double largest(const std::vector<expr::Scalar>& vector, double end) {
    constexpr int samples = 16'381;  // prime, so that they do not keep step with a round period
    expr::Evaluator evaluate(vector);
    double most = 0;
    for (int i = 0; i <= samples; ++i) {
        const auto v = evaluate({0, 0, 0, end * i / samples});
        if (const double size = length({v[0], v[1], v[2]}); std::isfinite(size)) most = std::max(most, size);
    }
    return most;
}

struct StepLimit {
    double field;  ///< the strongest, A/m
    double dt;
};

/// The step must follow the magnet, and also the applied field as it changes.
StepLimit step_limit(const Setup& setup, const io::Case& input) {
    std::vector<expr::Scalar> slope;
    for (const expr::Scalar& h : setup.field.entries) slope.push_back(expr::derivative(h, expr::Variable::t));
    const auto limit_until = [&](double end) {
        const double field = largest(setup.field.entries, end);
        const double change = largest(slope, end);
        const double dt = accurate_step(setup.model, field);
        return StepLimit{field, field > 0 && change > 0 ? std::min(dt, 0.02 * field / change) : dt};
    };
    if (input.has("time.end")) return limit_until(input.number("time.end"));
    const double longest = input.optional_number("time.dt").value_or(limit_until(0).dt);
    return limit_until(longest * input.number("time.steps"));
}

void choose_step(const Setup& setup, io::Case& input, driver::Plan& plan) {
    const auto [field, accurate] = step_limit(setup, input);
    if (!(accurate > 1e-300))
        input.fail("time.dt", "no step is short enough for these fields; check the units of the case");
    plan.dt = driver::settle_time_step(input, accurate);
    // A step a little beyond stability may be harmless on a smooth state for a while. This one cannot be.
    if (!(step_gain(setup.model, field, plan.dt) <= 1.05)) {
        input.fail("time.dt",
                   fmt::format("{:.3g} s is unstable: omega dt is {:.3g} for the stiffest mode. Without dt, the step "
                               "would be {:.3g} s",
                               plan.dt, fastest_mode(setup.model, field) * plan.dt, accurate));
    }
    if (plan.dt > 1.5 * accurate) {
        const char* effect = step_gain(setup.model, field, plan.dt) > 1 ? "the stiffest modes grow"
                             : setup.model.hottest() > 0                ? "thermal averages are less accurate"
                                                                        : "fast motion is less accurate";
        plan.warnings.push_back(fmt::format("time.dt = {:.3g} s is {:.3g} times the default step, and {}", plan.dt,
                                            plan.dt / accurate, effect));
    }
}

template <std::floating_point Real>
void prepare_state(const Setup& setup, const io::Case& input, driver::Plan& plan) {
    const bool uniform =
        std::ranges::all_of(setup.initial.entries, [](const expr::Scalar& m) { return m.uses() == 0; });
    auto initial = std::make_shared<std::vector<Real>>();
    try {
        *initial = sample<Real>(setup.initial, uniform ? Grid{} : setup.model.grid);
    } catch (const InputError& error) {
        input.fail("initial.m", error.what());
    }
    plan.create = [setup, initial](runtime::Device& device) {
        return make_simulation<Real>(device, setup, std::exchange(*initial, {}));
    };
}

driver::Plan make_plan(io::Case& input, const runtime::DeviceInfo& device, runtime::Precision precision) {
    const Setup setup = read_setup(input);
    record_defaults(setup, input);
    const Model& model = setup.model;
    const Layout layout = plan_layout(model, device, precision);
    driver::Plan plan{
        .facts = {{"grid", fmt::format("{} = {} cells", fmt::join(model.grid.cells, " x "), model.grid.count())},
                  {"systems",
                   fmt::format("{} temperature(s) x {} replica(s)", setup.temperatures.size(), setup.replicas)}},
        .memory = memory_needs(layout, precision),
        .work_per_step = static_cast<double>(layout.owned_values()),
        .work_unit = work_unit,
        .tables = table_plans(setup, input),
        .field_extension = ".vti",
    };
    for (const std::size_t axis : setup.profile_axes) plan.memory.push_back(profile_memory(layout, axis, precision));
    runtime::require_memory(device, plan.memory);  // before the initial state takes as much on the host
    choose_step(setup, input, plan);
    runtime::with_precision(precision, [&]<class Real>(Real) { prepare_state<Real>(setup, input, plan); });
    return plan;
}

}  // namespace

driver::Module make_module() {
    return {"llg",    "Micromagnetics: the stochastic Landau-Lifshitz-Gilbert equation on a box of cells.",
            schema(), make_plan,
            figures,  benchmarks};
}

}  // namespace fieldkiln::llg
