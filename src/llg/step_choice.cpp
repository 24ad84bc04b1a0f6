#include "step_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/driver/common_keys.hpp>

#include "worst_case.hpp"

namespace fieldkiln::llg {
namespace {

/// The extremes over all cells, and over the run's times.
struct StepLimit {
    DriveSurvey drives;
    double accurate = 0;  ///< a fixed step that follows both the magnet and its drives
    double fastest = 0;   ///< the stiffest mode's angular frequency
    double damping = 0;   ///< the fastest rate of damping, apart from exchange
};

StepLimit step_limit(const Problem& problem, double end) {
    StepLimit limit{survey_drives(*problem.cells, end)};
    limit.accurate = limit.drives.resolving_step;
    for_each_worst_case(*problem.cells, limit.drives.peaks, [&](const Model& model, double field) {
        limit.accurate = std::min(limit.accurate, accurate_step(model, field, *problem.setup.scheme));
        limit.fastest = std::max(limit.fastest, fastest_mode(model, field));
        limit.damping = std::max(limit.damping, model.material.alpha * local_frequency(model, field));
    });
    return limit;
}

/// Stability keeps an adaptive step below a third of this, unless the magnet is at rest.
double longest_adaptive(const StepLimit& limit) {
    return std::min({10 / limit.fastest, limit.drives.narrowest_pulse, 1e-9});
}

StepLimit step_limit(const Problem& problem, const io::Case& input) {
    if (input.has("time.end")) return step_limit(problem, input.number("time.end"));
    const double steps = input.number("time.steps");
    for (const char* key : {"time.dt", "time.max_dt"}) {
        if (input.has(key)) return step_limit(problem, steps * input.number(key));
    }
    // How far the steps reach depends on their length, so shorten them until they suit the fields that they meet.
    const auto step_of = [&](const StepLimit& limit) {
        return problem.setup.adaptive ? longest_adaptive(limit) : limit.accurate;
    };
    for (double dt = step_of(step_limit(problem, 0.0));; dt /= 2) {
        StepLimit limit = step_limit(problem, steps * dt);
        if (step_of(limit) < dt && dt >= 1e-20) continue;
        limit.accurate = std::min(dt, limit.accurate);
        limit.drives.narrowest_pulse = std::min(dt, limit.drives.narrowest_pulse);
        return limit;
    }
}

double fixed_step(const Problem& problem, io::Case& input, const StepLimit& limit, std::vector<std::string>& warnings) {
    const double dt = driver::settle_time_step(input, limit.accurate);
    double gain = 0;
    for_each_worst_case(*problem.cells, limit.drives.peaks, [&](const Model& model, double field) {
        const double own = step_gain(model, field, dt, *problem.setup.scheme);
        if (!(own <= gain)) gain = own;
    });
    // A step a little beyond stability may be harmless on a smooth state for a while. This one cannot be.
    if (!(gain <= 1.05)) {
        input.fail("time.dt",
                   fmt::format("{:.3g} s is unstable: omega dt is {:.3g} for the stiffest mode. The default for this "
                               "integrator is {:.3g} s; a resumed run keeps its step",
                               dt, limit.fastest * dt, limit.accurate));
    }
    if (dt > 1.5 * limit.accurate) {
        warnings.push_back(fmt::format("time.dt = {:.3g} s is {:.3g} times the default step, and {}", dt,
                                       dt / limit.accurate,
                                       gain > 1 ? "the stiffest modes grow" : "results are less accurate"));
    }
    return dt;
}

}  // namespace

void choose_step(Problem& problem, io::Case& input, runtime::Precision precision, driver::Plan& plan) {
    const Setup& setup = problem.setup;
    const StepLimit limit = step_limit(problem, input);
    if (!(limit.accurate > 1e-300))
        input.fail("time.dt", "no step is short enough for these fields; check the units of the case");
    input.set_default("time.integrator", fmt::format("\"{}\"", scheme_names[static_cast<std::size_t>(*setup.scheme)]));
    plan.adaptive = setup.adaptive;
    if (setup.adaptive) {
        input.set_default("time.tolerance", "1e-6");
        input.set_default("time.max_dt", fmt::format("{:.2e}", longest_adaptive(limit)));
        plan.dt = input.number("time.max_dt");
        // The controller lengthens a first step that is too short five times over at each step.
        problem.control = {input.number("time.tolerance"), plan.dt / 1000, plan.dt};
    } else {
        plan.dt = fixed_step(problem, input, limit, plan.warnings);
    }

    // Noise dithers the rounding; without it, a change below the last digit of m is lost step after step.
    const double damping = limit.damping * (setup.adaptive ? std::min(plan.dt, 2 / limit.fastest) : plan.dt);
    if (precision == runtime::Precision::float32 && std::ranges::min(setup.temperatures) == 0 && damping > 0 &&
        damping < 100 * std::numeric_limits<float>::epsilon()) {
        plan.warnings.push_back(
            fmt::format("damping turns m by at most {:.2g} rad a step, which single precision partly "
                        "rounds away at 0 K; use double precision",
                        damping));
    }
    const double end = input.has("time.end") ? input.number("time.end") : plan.dt * input.number("time.steps");
    if (setup.average_from >= end) {
        plan.warnings.push_back(
            fmt::format("the run ends at {:.3g} s, before thermal.average_from, so it gives no averages", end));
    }
}

}  // namespace fieldkiln::llg
