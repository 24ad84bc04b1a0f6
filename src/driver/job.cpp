#include <fieldkiln/driver/job.hpp>

#include <fmt/core.h>

namespace fieldkiln::driver {

Job::Job(const Modules& modules, io::Case case_input, const std::string& selector)
    : input(std::move(case_input)),
      module(find_module(modules, input.choice("module"))),
      precision(runtime::precision_named(input.choice("precision"))),
      device(runtime::select_device(selector)) {
    runtime::require_precision(device, precision);
    plan = module.plan(input, device, precision);
    runtime::require_memory(device, plan.memory);

    // Beyond this, a double can no longer tell one step's time from the next with digits to spare.
    constexpr double max_steps = 1e13;
    if (const double steps = clock().total_steps(); !(steps <= max_steps)) {
        input.fail("time", fmt::format("the run would take {:.3g} steps, and the limit is {:.0g}; check the units of "
                                       "the end, the step ({:.3g} s) and the times between outputs",
                                       steps, max_steps, plan.dt));
    }
}

std::vector<Cadence> Job::cadences() const {
    std::vector<Cadence> all;
    all.reserve(plan.tables.size() + 1);
    for (const TablePlan& table : plan.tables) all.push_back(table.cadence);
    all.push_back(plan.snapshots);
    return all;
}

Clock Job::clock() const {
    Clock::Limits limits{.dt = plan.dt};
    if (input.has("time.steps")) {
        limits.steps = static_cast<std::uint64_t>(input.integer("time.steps"));
    } else {
        limits.end = input.optional_number("time.end").value_or(0);
    }
    return {limits, cadences()};
}

}  // namespace fieldkiln::driver
