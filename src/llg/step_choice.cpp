#include "step_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/llg/time_step.hpp>
#include <limits>
#include <utility>

namespace fieldkiln::llg {
namespace {

struct StepLimit {
    double field = 0;  ///< the strongest, A/m
    double dt = std::numeric_limits<double>::infinity();
};

/// The largest first, second and third differences of a sampled signal, and its range.
class Differences {
public:
    void add(double value) {
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
        for (std::size_t order = 0; order < last_.size(); ++order) {
            value -= std::exchange(last_[order], value);
            if (std::isfinite(value)) largest_[order] = std::max(largest_[order], std::abs(value));
        }
    }

    /// The phase that the fastest part of the signal turns through between samples. Each order of differences scales
    /// a tone by this much, so their ratios find even a weak one. A jump or a kink gives about 1.
    [[nodiscard]] double phase_per_sample() const {
        const double rounding = 1e-10 * std::max(std::abs(low_), std::abs(high_));
        double phase = 0;
        double lower = (high_ - low_) / 2;
        for (const double higher : largest_) {
            if (higher > rounding) phase = std::max(phase, higher / lower);
            lower = higher;
        }
        return phase;
    }

private:
    static constexpr double none = std::numeric_limits<double>::quiet_NaN();
    double low_ = std::numeric_limits<double>::max();
    double high_ = std::numeric_limits<double>::lowest();
    std::array<double, 3> last_{none, none, none};
    std::array<double, 3> largest_{};
};

/// The step must follow the magnet, and also the applied field as it changes between 0 and `end`.
StepLimit step_limit(const Setup& setup, double end) {
    constexpr double finest = 1e-14;  // resolves a terahertz, and places a switching edge to 5 fs
    const bool varies = std::ranges::any_of(setup.field.entries, [](const expr::Scalar& h) { return h.uses() != 0; });
    // The most is prime, so that the samples do not keep step with a round period.
    const int intervals = varies && end > 0 ? static_cast<int>(std::clamp(end / finest, 1000.0, 2'000'003.0)) : 0;
    const double spacing = end / std::max(intervals, 1);
    expr::Evaluator evaluate(setup.field.entries);
    std::array<Differences, 3> components;
    StepLimit limit;
    for (int i = 0; i <= intervals; ++i) {
        const auto h = evaluate({0, 0, 0, spacing * i});
        const double strength = length({h[0], h[1], h[2]});
        if (!std::isfinite(strength)) continue;
        limit.field = std::max(limit.field, strength);
        for (std::size_t c = 0; c < 3; ++c) components[c].add(h[c]);
    }
    for (const Differences& component : components) {
        const double phase = component.phase_per_sample();
        if (phase > 0) limit.dt = std::min(limit.dt, std::max(0.05 * spacing / phase, std::min(spacing, finest)));
    }
    limit.dt = std::min(limit.dt, accurate_step(setup.model, limit.field));
    return limit;
}

StepLimit step_limit(const Setup& setup, const io::Case& input) {
    if (input.has("time.end")) return step_limit(setup, input.number("time.end"));
    const double steps = input.number("time.steps");
    if (input.has("time.dt")) return step_limit(setup, steps * input.number("time.dt"));
    // How far the steps reach depends on their length, so shorten them until they suit the fields that they meet.
    for (double dt = step_limit(setup, 0.0).dt;; dt /= 2) {
        const StepLimit limit = step_limit(setup, steps * dt);
        if (limit.dt >= dt || dt < 1e-20) return {limit.field, std::min(dt, limit.dt)};
    }
}

}  // namespace

void choose_step(const Setup& setup, io::Case& input, runtime::Precision precision, driver::Plan& plan) {
    const Model& model = setup.model;
    const auto [field, accurate] = step_limit(setup, input);
    if (!(accurate > 1e-300))
        input.fail("time.dt", "no step is short enough for these fields; check the units of the case");
    const double dt = plan.dt = driver::settle_time_step(input, accurate);

    // A step a little beyond stability may be harmless on a smooth state for a while. This one cannot be.
    const double gain = step_gain(model, field, dt);
    if (!(gain <= 1.05)) {
        input.fail("time.dt",
                   fmt::format("{:.3g} s is unstable: omega dt is {:.3g} for the stiffest mode. A new run without "
                               "time.dt would take steps of {:.3g} s; a resumed one keeps its step",
                               dt, fastest_mode(model, field) * dt, accurate));
    }
    if (dt > 1.5 * accurate) {
        plan.warnings.push_back(fmt::format("time.dt = {:.3g} s is {:.3g} times the default step, and {}", dt,
                                            dt / accurate,
                                            gain > 1 ? "the stiffest modes grow" : "results are less accurate"));
    }
    // Noise dithers the rounding; without it, a change below the last digit of m is lost step after step.
    const double damping = model.material.alpha * local_frequency(model, field) * dt;
    if (precision == runtime::Precision::float32 && std::ranges::min(model.temperatures) == 0 && damping > 0 &&
        damping < 100 * std::numeric_limits<float>::epsilon()) {
        plan.warnings.push_back(
            fmt::format("damping turns m by at most {:.2g} rad a step, which single precision partly "
                        "rounds away at 0 K; use double precision",
                        damping));
    }
    const double end = input.has("time.end") ? input.number("time.end") : dt * input.number("time.steps");
    if (setup.average_from >= end) {
        plan.warnings.push_back(
            fmt::format("the run ends at {:.3g} s, before thermal.average_from, so it gives no averages", end));
    }
}

}  // namespace fieldkiln::llg
