#include <fieldkiln/driver/clock.hpp>

#include <algorithm>
#include <cmath>

namespace fieldkiln::driver {

Clock::Clock(Limits limits, const std::vector<Cadence>& cadences) : limits_(limits) {
    for (const Cadence& cadence : cadences) {
        if (cadence.period.value_or(0) > 0) periods_.push_back(*cadence.period);
    }
    std::ranges::sort(periods_);
    restore({});
}

void Clock::restore(const State& state) {
    state_ = state;
    next_output_ = stop_after(state_.anchor, false);
}

double Clock::stop_after(double time, bool with_end) const {
    double stop = std::numeric_limits<double>::infinity();
    for (const double period : periods_)
        stop = std::min(stop, (std::floor((time + tolerance(time)) / period) + 1) * period);
    return with_end && limits_.end < stop - tolerance(limits_.end) ? limits_.end : stop;
}

bool Clock::end_may_cut(double step) const {
    return stop_after(time(), true) != next_output_ && time() + step >= limits_.end - tolerance(limits_.end);
}

double Clock::tolerance(double time) const {
    const double shortest = std::min({limits_.dt, periods_.empty() ? limits_.dt : periods_.front(), limits_.end});
    return 1e-9 * shortest + 8 * std::numeric_limits<double>::epsilon() * time;
}

double Clock::time() const { return state_.anchor + static_cast<double>(state_.steps_since_anchor) * limits_.dt; }

bool Clock::finished() const { return state_.steps >= limits_.steps || time() >= limits_.end - tolerance(time()); }

bool Clock::beyond_end() const { return state_.steps > limits_.steps || time() > limits_.end + tolerance(time()); }

double Clock::regular_step() const {
    const double remaining = next_output_ - time();
    return remaining < limits_.dt - tolerance(time()) ? remaining : limits_.dt;
}

bool Clock::end_cuts_step() const {
    const double after = time() + regular_step();
    return !finished() && after > limits_.end + tolerance(after);
}

double Clock::advance() {
    const bool cut = end_cuts_step();
    const double dt = cut ? limits_.end - time() : regular_step();
    const double after = time() + dt;
    ++state_.steps;
    if (cut || after >= next_output_ - tolerance(after)) {
        restore({state_.steps, cut ? limits_.end : next_output_, 0});
    } else {
        ++state_.steps_since_anchor;
    }
    return dt;
}

std::optional<double> Clock::due(const Cadence& cadence) const {
    if (!cadence.period) {
        if (finished()) return state_.steps >= limits_.steps ? time() : limits_.end;
        return cadence.stride > 0 && state_.steps % cadence.stride == 0 ? std::optional(time()) : std::nullopt;
    }
    if (*cadence.period == 0 || state_.steps_since_anchor != 0) return std::nullopt;
    const double multiple = std::round(state_.anchor / *cadence.period) * *cadence.period;
    return std::abs(multiple - state_.anchor) <= tolerance(state_.anchor) ? std::optional(multiple) : std::nullopt;
}

double Clock::fraction_done() const {
    return std::max(time() / limits_.end, static_cast<double>(state_.steps) / static_cast<double>(limits_.steps));
}

double Clock::total_steps() const {
    if (std::isinf(limits_.end)) return static_cast<double>(limits_.steps);
    const auto steps_in = [&](double span) {
        return std::max(std::ceil((span - tolerance(limits_.end)) / limits_.dt), 0.0);
    };
    if (periods_.empty()) return steps_in(limits_.end);
    const double whole = std::floor((limits_.end + tolerance(limits_.end)) / periods_.front());
    return whole * std::max(steps_in(periods_.front()), 1.0) + steps_in(limits_.end - whole * periods_.front());
}

}  // namespace fieldkiln::driver
