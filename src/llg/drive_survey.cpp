#include <fieldkiln/llg/drive_survey.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/expr/opencl.hpp>
#include <set>
#include <utility>

namespace fieldkiln::llg {

using namespace param;

namespace {

constexpr double finest = 1e-14;  // resolves a terahertz, and places a switching edge to 5 fs
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The phase that the fastest part of a signal turns through between samples. Each order of differences scales a tone
/// by this much, so the ratios of their largest find even a weak one. A jump or a kink gives about 1.
double phase_per_sample(std::vector<double> signal) {
    const auto [low, high] = std::ranges::minmax(signal);
    const double rounding = 1e-10 * std::max(std::abs(low), std::abs(high));
    double phase = 0;
    double lower = (high - low) / 2;
    for (int order = 1; order <= 3 && signal.size() > 1; ++order) {
        double higher = 0;
        for (std::size_t i = 0; i + 1 < signal.size(); ++i) {
            signal[i] = signal[i + 1] - signal[i];
            higher = std::max(higher, std::abs(signal[i]));
        }
        signal.pop_back();
        if (higher > rounding) phase = std::max(phase, higher / lower);
        lower = higher;
    }
    return phase;
}

/// The fewest samples that a peak or a dip spans at half its height, among those above a thousandth of the range.
double narrowest_pulse(const std::vector<double>& signal) {
    const auto [low, high] = std::ranges::minmax(signal);
    std::vector<std::size_t> turns{0};
    double direction = 0;
    for (std::size_t i = 1; i < signal.size(); ++i) {
        const double change = signal[i] - signal[turns.back()];
        if (change * direction > 0) turns.back() = i;
        if (change * direction > 0 || std::abs(change) <= 1e-3 * (high - low)) continue;
        direction = change > 0 ? 1 : -1;
        turns.push_back(i);
    }
    double narrowest = infinity;
    for (std::size_t turn = 1; turn + 1 < turns.size(); ++turn) {
        const auto depth = [&](std::size_t i) { return std::abs(signal[i] - signal[turns[turn]]); };
        const double half = std::min(depth(turns[turn - 1]), depth(turns[turn + 1])) / 2;
        std::size_t first = turns[turn];
        std::size_t last = first;
        while (depth(first - 1) < half) --first;
        while (depth(last + 1) < half) ++last;
        narrowest = std::min(narrowest, static_cast<double>(last - first + 1));
    }
    return narrowest;
}

/// Follows one drive, of up to three components, through evenly spaced times.
class Follower {
public:
    Follower(const Cells& cells, Parameter first, std::size_t width, double end)
        : cells_(cells), first_(first), components_(&cells.magnet().drives[first], width), evaluate_(components_) {
        bool timed = false;
        for (std::size_t c = 0; c < width; ++c) timed = timed || cells.depends_on_time(first + c);
        // The most is prime, so that the samples do not keep step with a round period.
        intervals_ = timed && end > 0 ? static_cast<std::size_t>(std::clamp(end / finest, 1000.0, 2'000'003.0)) : 0;
        // No sample falls on a round time, where t < a and t > a would both be false.
        spacing_ = end / (static_cast<double>(intervals_) + std::numbers::inv_pi);
    }

    /// Returns the drive's largest magnitude, and tightens the survey's times.
    double add_to(DriveSurvey& survey) {
        std::set<std::size_t> times{0};
        for (std::size_t i = 1; i <= 64; ++i) times.insert(i * intervals_ / 64);
        std::size_t count = 1;
        for (std::size_t c = 0; c < components_.size(); ++c) {
            if ((components_[c].uses() & expr::position_variables) == 0) continue;
            count = cells_.grid().count();
            if (cells_.depends_on_time(first_ + c)) add_gates(components_[c], times, survey);
        }
        const std::size_t cell = liveliest_cell(count, times);
        std::array<std::vector<double>, 3> signals;
        for (std::size_t i = 0; i <= intervals_; ++i) {
            const Vector value = at(cells_.grid().centre(cell), i);
            for (std::size_t c = 0; c < components_.size() && std::isfinite(length(value)); ++c)
                signals[c].push_back(value[c]);
        }
        for (std::vector<double>& signal : signals) {
            if (signal.size() < 2) continue;
            survey.narrowest_pulse = std::min(survey.narrowest_pulse, spacing_ * narrowest_pulse(signal));
            if (const double phase = phase_per_sample(std::move(signal)); phase > 0)
                survey.resolving_step =
                    std::min(survey.resolving_step, std::max(0.05 * spacing_ / phase, std::min(spacing_, finest)));
        }
        return peak_;
    }

private:
    Vector at(const Vector& centre, std::size_t sample) {
        const double t = spacing_ * static_cast<double>(sample);
        Vector value{};
        std::ranges::copy(evaluate_({centre[0], centre[1], centre[2], t}), value.begin());
        if (first_ == temperature_scale && value[0] < 0)
            throw ParameterError(fmt::format("is negative at t = {:.4g} s", t), 0, first_);
        if (std::isfinite(length(value))) peak_ = std::max(peak_, length(value));
        return value;
    }

    /// A drive in space and time may be gated by its parts of time alone. Their pulses, and the gaps between their
    /// jumps, bound the step; the times at which they jump or peak are worth a search of the grid.
    void add_gates(const expr::Scalar& component, std::set<std::size_t>& times, DriveSurvey& survey) const {
        constexpr std::size_t most_times = 200;
        std::set<std::size_t> jumps;
        for (const expr::Scalar& part : expr::to_opencl(component, "drive").parameters) {
            if (part.uses() == 0 || intervals_ == 0) continue;
            expr::Evaluator evaluate(std::span(&part, 1));
            std::vector<double> signal(intervals_ + 1);
            for (std::size_t i = 0; i <= intervals_; ++i) {
                const double value = evaluate({0, 0, 0, spacing_ * static_cast<double>(i)})[0];
                signal[i] = std::isfinite(value) ? value : 0;
            }
            const auto [low, high] = std::ranges::minmax_element(signal);
            times.insert(
                {static_cast<std::size_t>(low - signal.begin()), static_cast<std::size_t>(high - signal.begin())});
            for (std::size_t i = 1; i <= intervals_; ++i) {
                if (std::abs(signal[i] - signal[i - 1]) > (*high - *low) / 2) jumps.insert(i);
            }
            survey.narrowest_pulse = std::min(survey.narrowest_pulse, spacing_ * narrowest_pulse(signal));
        }
        double last = -infinity;
        for (const std::size_t jump : jumps) {
            if (times.size() < most_times) times.insert(jump);
            // Jumps at one time, such as those of t < a and t > a, may fall on neighbouring samples.
            const double gap = static_cast<double>(jump) - std::exchange(last, jump);
            if (gap > 1) survey.narrowest_pulse = std::min(survey.narrowest_pulse, spacing_ * gap);
        }
    }

    /// Where the drive changes most, among the first `count` cells. Each of `times` takes an even share of a large
    /// grid, so that every cell is seen; then every sample takes one cell.
    std::size_t liveliest_cell(std::size_t count, const std::set<std::size_t>& times) {
        std::size_t liveliest = 0;
        double largest = -1;
        const auto look = [&](std::size_t cell, std::size_t time) {
            if (count > 1 && !cells_.occupied(cell)) return;
            const Vector centre = cells_.grid().centre(cell);
            const Vector now = at(centre, time);
            const Vector before = at(centre, 0);
            const double change = length({now[0] - before[0], now[1] - before[1], now[2] - before[2]});
            if (change > largest) std::tie(largest, liveliest) = std::pair(change, cell);
        };
        const std::size_t stride = std::clamp<std::size_t>(count >> 15, 1, times.size());
        for (std::size_t offset = 0; const std::size_t time : times) {
            for (std::size_t cell = offset++ % stride; cell < count; cell += stride) look(cell, time);
        }
        for (std::size_t time = 1; time <= intervals_ && count > 1; ++time) look(time * 2'654'435'761 % count, time);
        return liveliest;
    }

    const Cells& cells_;
    Parameter first_;
    std::span<const expr::Scalar> components_;
    expr::Evaluator evaluate_;
    std::size_t intervals_ = 0;
    double spacing_ = 0;
    double peak_ = 0;
};

}  // namespace

DriveSurvey survey_drives(const Cells& cells, double end) {
    DriveSurvey survey;
    const auto follow = [&](Parameter first, std::size_t width) {
        return Follower(cells, first, width, end).add_to(survey);
    };
    survey.peaks = {follow(field, 3), follow(temperature_scale, 1), follow(zhang_li_current, 3),
                    follow(slonczewski_current, 1), follow(spin_orbit_current, 1)};
    return survey;
}

}  // namespace fieldkiln::llg
