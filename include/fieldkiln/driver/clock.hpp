#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace fieldkiln::driver {

/// When something is written.
struct Cadence {
    /// At each multiple of this time, or never if it is zero. Steps are shortened to meet these times.
    std::optional<double> period;
    /// With no period: every this many steps (zero: never), and at the end.
    std::uint64_t stride = 0;
};

/// Decides the length of each step and when output is due. The end affects only the very last step, so a run that is
/// resumed with a later end takes the same steps as one that had it from the start.
class Clock {
public:
    struct Limits {
        double dt = 0;
        double end = std::numeric_limits<double>::infinity();
        std::uint64_t steps = UINT64_MAX;
    };

    /// Time is counted in whole steps from the last output time met, so rounding does not build up.
    struct State {
        std::uint64_t steps = 0;
        double anchor = 0;
        std::uint64_t steps_since_anchor = 0;
    };

    Clock(Limits limits, const std::vector<Cadence>& cadences);

    [[nodiscard]] double time() const;
    [[nodiscard]] bool finished() const;
    /// Whether the clock stands later than its limits allow, as a restored one may.
    [[nodiscard]] bool beyond_end() const;
    /// Whether the next step has to be cut short to meet the end.
    [[nodiscard]] bool end_cuts_step() const;
    /// Takes the next step and returns its length.
    double advance();

    /// For a simulation that picks its own steps: the first output time after `time`, or the end if that counts and
    /// comes sooner.
    [[nodiscard]] double stop_after(double time, bool with_end) const;
    /// Whether a step of up to this length might have to be cut short to meet the end.
    [[nodiscard]] bool end_may_cut(double step) const;
    /// Counts one step of the simulation's choice.
    void advance_to(double time) { restore({state_.steps + 1, time, 0}); }

    /// The time to record, if output at this cadence is due now.
    [[nodiscard]] std::optional<double> due(const Cadence& cadence) const;

    /// From 0 to 1.
    [[nodiscard]] double fraction_done() const;
    /// The steps of the whole run; exact unless two periods each shorten steps.
    [[nodiscard]] double total_steps() const;

    [[nodiscard]] const State& state() const noexcept { return state_; }
    void restore(const State& state);

private:
    [[nodiscard]] double tolerance(double time) const;
    [[nodiscard]] double regular_step() const;

    Limits limits_;
    std::vector<double> periods_;
    State state_;
    double next_output_ = 0;
};

}  // namespace fieldkiln::driver
