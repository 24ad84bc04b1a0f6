#include "statics.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "results.hpp"

namespace fieldkiln::llg {
namespace {

/// A record's bytes, as an array for a checkpoint.
template <class Value, class Record>
std::vector<Value> packed(const Record& record) {
    const auto values = std::bit_cast<std::array<Value, sizeof(Record) / sizeof(Value)>>(record);
    return {values.begin(), values.end()};
}

template <class Value, class Record>
Record unpacked(const io::Checkpoint& checkpoint, const std::string& name) {
    std::array<Value, sizeof(Record) / sizeof(Value)> values{};
    std::ranges::copy(checkpoint.get<Value>(name, values.size()), values.begin());
    return std::bit_cast<Record>(values);
}

}  // namespace

template <std::floating_point Real>
Relaxation Statics<Real>::task(std::size_t index) const {
    const Setup& setup = problem_->setup;
    if (index < before_loop()) return *setup.minimize;
    return {{.added_field = setup.loop->fields[index - before_loop()]}, setup.loop->limits};
}

template <std::floating_point Real>
Minimiser<Real>& Statics<Real>::minimiser() {
    return minimiser_ ? *minimiser_ : minimiser_.emplace(*magnet_);
}

template <std::floating_point Real>
std::optional<std::string> Statics<Real>::advance(const Charge& charge, const OnPoint& on_point) {
    if (finished()) return std::nullopt;
    const auto [applied, limits, nudge] = task(found_);
    const bool in_loop = found_ >= before_loop();
    std::string place =
        in_loop ? fmt::format("point {} of {} of the loop", found_ + 1 - before_loop(), count() - before_loop())
                : "[minimize]";
    const DescentRecord<Real>& record = minimiser().record();
    // Along a loop, the minimum before often lives on as a saddle.
    if (!std::exchange(started_, true)) minimiser().start(applied, limits, in_loop || !unnudged_.empty());
    try {
        if (minimiser().advance())
            return fmt::format("{}: iteration {}, torque {:.3g} A/m", place, record.iterations, record.torque);
    } catch (const ConvergenceError& error) {
        throw ConvergenceError(fmt::format("{}: {}", place, error.what()));
    } catch (const DeviceError&) {
        throw;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", place, error.what()));
    }
    started_ = false;
    const Minimum minimum{observe(applied), !in_loop || problem_->setup.charge_column ? charge() : 0, record.torque,
                          static_cast<double>(record.iterations), record.stop == Stop::rounding_floor ? 1.0 : 0.0};
    if (!in_loop) {
        accept_first(minimum);
        return place;
    }
    ++found_;
    m_along_.push_back(dot(minimum.seen.m, problem_->setup.loop->axis));
    on_point(m_along_.size() - 1, minimum);
    return place;
}

/// A symmetric start may end on a saddle. So the result is nudged and minimised again, and stands if it comes back. If
/// it is barely unstable, its symmetry may be meant, as in standard problem 3's flower; then it stands with a warning.
template <std::floating_point Real>
void Statics<Real>::accept_first(const Minimum& minimum) {
    constexpr double far = 0.05;  // beyond what the nudge itself moves m by
    const std::optional<bool> nudge = problem_->setup.minimize->nudge;
    if (unnudged_.empty()) {
        minimized_ = minimum;
        if (nudge.value_or(problem_->uniform_start)) unnudged_ = magnet_->state().download();
        found_ = unnudged_.empty() ? 1 : 0;
        return;
    }
    const bool came_back = std::ranges::equal(unnudged_, magnet_->state().download(),
                                              [](Real a, Real b) { return std::abs(a - b) < far; });
    double scale = 0;
    for (const EnergyTerm& term : energy_terms) scale += std::abs(minimized_.seen.*term.value);
    const double fall = minimized_.seen.total_energy() - minimum.seen.total_energy();
    if (came_back || (!nudge && fall < 0.05 * scale)) {
        magnet_->state().upload(unnudged_);
        minimized_.fall_if_nudged = came_back ? 0 : fall;
    } else {
        minimized_.iterations += std::exchange(minimized_, minimum).iterations;
    }
    unnudged_ = std::vector<Real>();
    found_ = 1;
}

template <std::floating_point Real>
void Statics<Real>::settle() {
    if (minimiser_) minimiser_->settle();
}

template <std::floating_point Real>
Observation Statics<Real>::observe(const Applied& applied) {
    Observation first;
    minimiser().observe(applied, [&](std::span<const Observation> seen) { first = seen[0]; });
    magnet_->flush();
    return first;
}

template <std::floating_point Real>
Observation Statics<Real>::observe() {
    return observe(problem_->setup.loop ? task(count() - 1).applied : Applied{});
}

template <std::floating_point Real>
void Statics<Real>::save(io::Checkpoint& checkpoint) {
    checkpoint.put("minima", std::vector<std::uint64_t>{found_, started_});
    checkpoint.put("unnudged", unnudged_);
    checkpoint.put("minimized", packed<double>(minimized_));
    checkpoint.put("loop", m_along_);
    if (!started_) return;
    if (minimiser().record().stop == Stop::not_finite) throw Error("the minimiser met a field that is not finite");
    checkpoint.put("descent", packed<char>(minimiser().record()));
    checkpoint.put("velocity", minimiser().velocity().download());
}

template <std::floating_point Real>
void Statics<Real>::restore(const io::Checkpoint& checkpoint) {
    const auto& position = checkpoint.get<std::uint64_t>("minima", 2);
    found_ = std::min<std::size_t>(position[0], count());
    started_ = position[1] != 0 && !finished();
    unnudged_ = checkpoint.get<Real>("unnudged");
    minimized_ = unpacked<double, Minimum>(checkpoint, "minimized");
    m_along_ = checkpoint.get<double>("loop", found_ - std::min(found_, before_loop()));
    if (!started_) return;
    minimiser().resume(task(found_).applied, task(found_).limits,
                       unpacked<char, DescentRecord<Real>>(checkpoint, "descent"));
    minimiser().velocity().upload(checkpoint.get<Real>("velocity", magnet_->state()[0].size()));
}

template <std::floating_point Real>
void Statics<Real>::add_results(driver::Json& results, std::vector<std::string>& warnings) const {
    if (minimized_.fall_if_nudged > 0) {
        warnings.push_back(
            fmt::format("the state from [minimize] is held up by its symmetry: when nudged, its energy falls by {:.3g} "
                        "J. Set minimize.nudge to true for that lower state, or to false to keep this one",
                        minimized_.fall_if_nudged));
    }
    if (problem_->setup.minimize && found_ > 0) {
        std::vector<EnergyTerm> terms;
        for (const EnergyTerm& term : energy_terms) {
            if (is_active(*problem_->cells, term.term) || minimized_.seen.*term.value != 0) terms.push_back(term);
        }
        driver::Json& state = results["minimized"] = state_json(terms, minimized_.seen, minimized_.charge);
        state["max_torque"] = minimized_.torque;
        state["iterations"] = static_cast<std::uint64_t>(minimized_.iterations);
        state["stopped_by"] = minimized_.at_floor != 0 ? "rounding_floor" : "max_torque";
    }
    if (problem_->setup.loop) results["hysteresis"] = loop_json(*problem_->setup.loop, m_along_);
}

template class Statics<float>;
template class Statics<double>;

}  // namespace fieldkiln::llg
