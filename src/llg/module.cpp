// From a case to a plan: the memory, the tables and the initial state.
#include <fieldkiln/llg/module.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <utility>

#include "benchmarks.hpp"
#include "figures.hpp"
#include "schema.hpp"
#include "simulation.hpp"
#include "step_choice.hpp"

namespace fieldkiln::llg {
namespace {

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
    choose_step(setup, input, precision, plan);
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
