// From a case to a plan.
#include <fieldkiln/maxwell/module.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "benchmarks.hpp"
#include "figures.hpp"
#include "read_case.hpp"
#include "results.hpp"
#include "schema.hpp"
#include "simulation.hpp"

namespace fieldkiln::maxwell {
namespace {

/// A row's energy costs about one stage. By default rows add a twentieth to the work or less, unless it takes more to
/// give each period eight of them.
driver::Cadence row_cadence(const Problem& problem, const io::Case& input) {
    const Integrator integrator = problem.coupling->model().integrator;
    double stride = integrator == Integrator::leapfrog ? 20 : integrator == Integrator::heun ? 10 : 5;
    if (const double top = top_frequency(problem); top > 0) {
        const double period = 1 / (top * problem.dt);
        stride = std::clamp(std::clamp(stride, period / 32, period / 8), 1.0, 1e4);
    }
    return {input.optional_number("output.table_every"), static_cast<std::uint64_t>(stride)};
}

void plan_output(const Problem& problem, const io::Case& input, driver::Plan& plan) {
    std::vector<std::string> columns{"t", "energy"};
    std::ranges::copy(problem.signal_names(), std::back_inserter(columns));
    for (const std::string& name : problem.flux_names) columns.push_back(name + ".power");
    plan.tables = {{table_file, columns, row_cadence(problem, input)}};
    plan.snapshots = {input.optional_number("output.fields_every")};
    plan.field_endings = {cells_ending, slice_ending};
    plan.result_files = result_files(problem);
}

std::vector<std::pair<std::string, std::string>> facts(const Problem& problem, const io::Case& input) {
    const mesh::Tetrahedra& mesh = problem.mesh();
    std::size_t curved = 0;
    for (Index cell = 0; cell < mesh.size(); ++cell) curved += mesh.curved(cell) ? 1 : 0;
    const StableStep& stable = problem.stable;
    return {
        {"cells", fmt::format("{}{}", mesh.size(), curved > 0 ? fmt::format(", {} of them curved", curved) : "")},
        {"DOFs",
         fmt::format("{} at order {}{}", problem.dofs(), problem.coupling->model().order,
                     problem.runs.size() > 1 ? fmt::format(", for each of {} ports", problem.runs.size()) : "")},
        {"integrator", input.choice("time.integrator")},
        {"stable step",
         fmt::format("{:.3g} s, which {} sets by {}", stable.dt, mesh.describe(stable.cell), stable.cause)},
        {"spread",
         fmt::format("a wave takes {:.3g} times as long across the median cell as across the quickest", stable.spread)},
    };
}

driver::Plan make_plan(io::Case& input, const runtime::DeviceInfo& device, runtime::Precision precision) {
    driver::Plan plan{.work_unit = stage_unit};
    const Entry root(input, "");
    const auto shared = std::make_shared<Problem>();
    Problem& problem = *shared;
    problem.signals = read_signals(root);
    read_model(root, problem);
    read_sources(root, problem);
    read_monitors(root, problem);
    check_placement(root, problem, plan.warnings);
    for (std::size_t run = 0; run < problem.runs.size(); ++run) {
        for (const auto& needs : {solver_memory(*problem.coupling, problem.runs[run], precision),
                                  monitor_memory(*problem.coupling, problem.watch_of(run), precision)})
            plan.memory.insert(plan.memory.end(), needs.begin(), needs.end());
    }
    runtime::require_memory(device, plan.memory);
    choose_step(root, problem, plan.warnings);
    check_resolution(problem, plan.warnings);
    if (problem.signals.empty() && !problem.initial)
        plan.warnings.emplace_back("the fields stay zero: there is no source, driven port or [initial]");
    if (problem.coupling->model().upwind == 0 && !problem.runs[0].points.empty())
        plan.warnings.emplace_back(
            "a dipole excites spurious modes, which the centred flux never damps and which can bury the true fields; "
            "use flux = \"upwind\"");
    if (problem.coupling->model().integrator == Integrator::leapfrog && !problem.watch.ports.empty())
        plan.warnings.emplace_back(
            "leapfrog has order 1 at ports, where phases can be several per cent off; use the default integrator");
    plan.dt = problem.dt;
    plan.facts = facts(problem, input);
    plan_output(problem, input, plan);
    plan.create = [shared, precision](runtime::Device& on) { return make_simulation(on, shared, precision); };
    return plan;
}

}  // namespace

driver::Module make_module() {
    return {"maxwell", "Electromagnetics: Maxwell's equations in time, by discontinuous Galerkin on tetrahedra.",
            schema(),  make_plan,
            figures,   benchmarks,
            {}};
}

}  // namespace fieldkiln::maxwell
