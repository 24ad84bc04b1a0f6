// From a case to a plan: the cells, the memory, the tables and the initial state.
#include <fieldkiln/llg/module.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/stepper.hpp>
#include <numeric>
#include <utility>

#include "benchmarks.hpp"
#include "figures.hpp"
#include "read_case.hpp"
#include "schema.hpp"
#include "simulation.hpp"
#include "step_choice.hpp"
#include "tables.hpp"

namespace fieldkiln::llg {
namespace {

std::shared_ptr<const Cells> sample_cells(const Magnet& magnet, const io::Case& input, runtime::Precision precision,
                                          std::vector<std::string>& warnings) {
    std::shared_ptr<const Cells> cells;
    try {
        cells = std::make_shared<const Cells>(magnet);
        check_drives(*cells, precision);
    } catch (const ParameterError& error) {
        input.fail(key_of(error, input), error.what());
    } catch (const InputError& error) {
        input.fail("material", error.what());
    }
    for (std::size_t region = 0; region < magnet.regions.size(); ++region) {
        if (cells->region_sizes()[region] == 0 && !magnet.regions[region].material[param::saturation].is(0))
            warnings.push_back(fmt::format(
                "material.{} has no cell: none has its centre there, or later materials take them all", region));
    }
    if (cells->masked() > 0)
        warnings.push_back(
            fmt::format("{} cell(s) of the magnet are zero in initial.file, and are left empty", cells->masked()));
    return cells;
}

void plan_memory(const Problem& problem, const runtime::DeviceInfo& device, runtime::Precision precision,
                 driver::Plan& plan) {
    const Setup& setup = problem.setup;
    const Layout layout =
        problem.fused ? plan_layout(*problem.fused, device, precision) : plan_sweep(*problem.cells, device, precision);
    const std::size_t states =
        std::max(setup.scheme ? stepper_states(*setup.scheme) : 0, setup.minimize || setup.loop ? minimiser_states : 0);
    plan.memory =
        problem.fused ? memory_needs(layout, precision) : memory_needs(*problem.cells, device, precision, states);
    for (const std::size_t axis : setup.profile_axes) plan.memory.push_back(profile_memory(layout, axis, precision));
    runtime::require_memory(device, plan.memory);
}

void plan_output(const Problem& problem, const io::Case& input, driver::Plan& plan) {
    const Setup& setup = problem.setup;
    const Cells& cells = *problem.cells;
    const std::size_t magnetic = std::reduce(cells.region_sizes().begin(), cells.region_sizes().end());
    plan.facts = {
        {"grid", fmt::format("{} = {} cells{}", fmt::join(cells.grid().cells, " x "), cells.grid().count(),
                             cells.has_holes() ? fmt::format(", {} of them magnetic", magnetic) : "")},
        {"systems", fmt::format("{} temperature(s) x {} replica(s)", setup.temperatures.size(), setup.replicas)}};
    if (setup.loop) plan.facts.emplace_back("loop", fmt::format("{} points", setup.loop->fields.size()));
    if (setup.scheme) plan.facts.emplace_back("integrator", input.choice("time.integrator"));
    plan.work_unit = problem.fused ? work_unit : evaluation_unit;
    plan.tables = table_plans(problem, input);
    plan.snapshots = {setup.loop ? 0.0 : input.optional_number("output.fields_every")};
    plan.field_endings = {".vti"};
    for (std::size_t system = 0; setup.ovf && system < setup.systems(); ++system)
        plan.field_endings.push_back('.' + setup.prefix(system) + "ovf");
}

template <std::floating_point Real>
void prepare_state(const Problem& problem, const expr::Value& m, const io::Case& input, driver::Plan& plan) {
    const Cells& cells = *problem.cells;
    const bool uniform = problem.uniform_start && !cells.has_holes();
    std::function<bool(std::size_t)> occupied;
    if (cells.has_holes()) occupied = [&](std::size_t cell) { return cells.occupied(cell); };
    auto initial = std::make_shared<std::vector<Real>>();
    try {
        *initial = sample<Real>(m, uniform ? Grid{} : cells.grid(), occupied);
    } catch (const InputError& error) {
        if (!input.has("initial.file")) input.fail("initial.m", error.what());
        input.fail("initial.file",
                   error.what() +
                       std::string(
                           "; a file on another grid does not set the magnet's shape, so give the material a `where`"));
    }
    plan.create = [problem, initial](runtime::Device& device) {
        return make_simulation<Real>(device, problem, std::exchange(*initial, {}));
    };
}

driver::Plan make_plan(io::Case& input, const runtime::DeviceInfo& device, runtime::Precision precision) {
    driver::Plan plan;
    choose_start(input);
    Problem problem{read_setup(input)};
    Setup& setup = problem.setup;
    record_defaults(setup.magnet, input);
    // The least that any solver needs, checked before the cells take as much on the host.
    const auto component_bytes =
        static_cast<double>(setup.magnet.grid.count() * setup.systems() * runtime::size_of(precision));
    runtime::require_memory(device, std::vector<runtime::MemoryNeed>(6, {"one component of m", component_bytes}));

    const expr::Value initial = read_initial(input, setup.magnet, plan.warnings);
    problem.uniform_start =
        std::ranges::all_of(initial.entries, [](const expr::Scalar& entry) { return entry.uses() == 0; });
    problem.cells = sample_cells(setup.magnet, input, precision, plan.warnings);
    if (setup.scheme == Scheme::heun && !setup.minimize) problem.fused = problem.cells->as_model();
    for (const EnergyTerm& term : energy_terms) {
        if (is_active(*problem.cells, term.term) || (term.term == Term::zeeman && setup.loop))
            problem.terms.push_back(term);
    }
    plan_memory(problem, device, precision, plan);
    try {
        if (setup.scheme) choose_step(problem, input, precision, plan);
    } catch (const ParameterError& error) {
        input.fail(key_of(error, input), error.what());
    }
    for (const char* key : {"zhang_li", "slonczewski", "spin_orbit"}) {
        if (!setup.scheme && input.has(key))
            plan.warnings.push_back(
                fmt::format("[{}] has no effect without [time]: a current has no energy to minimise", key));
    }
    plan_output(problem, input, plan);
    runtime::with_precision(precision, [&]<class Real>(Real) { prepare_state<Real>(problem, initial, input, plan); });
    return plan;
}

std::vector<driver::Benchmark> benchmarks(const runtime::DeviceInfo& device) {
    std::vector<driver::Benchmark> all = thermal_benchmarks(device);
    std::ranges::move(demag_benchmarks(device), std::back_inserter(all));
    return all;
}

}  // namespace

driver::Module make_module() {
    return {"llg",
            "Micromagnetics: the Landau-Lifshitz-Gilbert equation on a box of cells, with or without noise.",
            schema(),
            make_plan,
            figures,
            benchmarks,
            {"minimize.max_iterations", "hysteresis.max_iterations"}};
}

}  // namespace fieldkiln::llg
