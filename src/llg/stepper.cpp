#include <fieldkiln/llg/stepper.hpp>

#include <fmt/core.h>

#include <fieldkiln/llg/kernels.hpp>
#include <utility>

namespace fieldkiln::llg {
namespace {

std::size_t states_between(Scheme scheme) { return scheme == Scheme::heun ? 1 : 2; }

/// RK4 keeps a running sum. Dormand and Prince's sixth slope takes the place of the second, which is by then spent.
std::vector<std::int32_t> slots_of(Scheme scheme) {
    if (scheme == Scheme::heun) return {};
    if (scheme == Scheme::rk4) return {0, 0, 0};
    return {0, 1, 2, 3, 4, 1};
}

std::size_t kept_slopes(Scheme scheme) { return scheme == Scheme::heun ? 0 : std::ranges::max(slots_of(scheme)) + 1; }

}  // namespace

std::size_t stepper_states(Scheme scheme) { return states_between(scheme) + kept_slopes(scheme); }

template <std::floating_point Real>
Stages<Real>::Stages(DeviceMagnet<Real>& of_magnet, Scheme scheme, bool adaptive)
    : magnet(&of_magnet),
      tableau(&tableau_of(scheme)),
      kernel(magnet->build(
          runtime::ProgramSource{{kernels::stage}}.define("HEUN", scheme == Scheme::heun).define("ADAPTIVE", adaptive),
          "llg_stage")),
      first_slopes(magnet->device(), "slopes",
                   std::min<std::size_t>(kept_slopes(scheme), 3) * magnet->state()[0].size()),
      later_slopes(magnet->device(), "slopes", kept_slopes(scheme) * magnet->state()[0].size() - first_slopes.size()),
      slots(slots_of(scheme)) {
    if (magnet->cells().is_thermal() && scheme != Scheme::heun) throw InputError("above 0 K the scheme must be Heun's");
    while (between.size() < states_between(scheme)) between.emplace_back(magnet->device(), magnet->layout());
}

template <std::floating_point Real>
auto Stages<Real>::sweep_of(std::span<const double> weights, double t, double dt, Kind kind)
    -> DeviceMagnet<Real>::Sweep {
    const std::size_t stage = weights.size() - 1;
    const double step = magnet->cells().magnet().gamma0 * dt;
    auto scaled_weights = numerics::StageWeights<Real>::of(*tableau, weights, step, slots);
    // heun.cl takes the whole change, and halves it itself.
    if (slots.empty()) scaled_weights.own = static_cast<Real>(step);
    if (kind == final) scaled_weights.slot = -1;
    const auto slopes = std::ranges::count_if(scaled_weights.weights, [](Real weight) { return weight != 0; }) +
                        (scaled_weights.carry != 0 ? 1 : 0) + (scaled_weights.slot >= 0 ? 1 : 0);
    return {.state = &state(stage)[0],
            .applied = {t},
            .orders = {.stage = scaled_weights, .updates = 1, .choice = kind},
            .out = kind >= judge ? nullptr : &state(kind == final ? 0 : stage + 1)[0],
            .first_slopes = &first_slopes,
            .later_slopes = &later_slopes,
            .arrays_moved = static_cast<std::size_t>(slopes) + (kind >= judge ? 0
                                                                : stage == 0  ? 1
                                                                              : 2)};
}

template <std::floating_point Real>
FixedStepper<Real>::FixedStepper(DeviceMagnet<Real>& magnet, Scheme scheme) : stages_(magnet, scheme, false) {}

template <std::floating_point Real>
void FixedStepper<Real>::step(double t, double dt, std::uint64_t number, bool with_energy, Observer observer) {
    DeviceMagnet<Real>& magnet = *stages_.magnet;
    const auto& [rows, times, error] = *stages_.tableau;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        auto sweep = stages_.sweep_of(rows[i], t + times[i] * dt, dt,
                                      i + 1 < rows.size() ? Stages<Real>::inner : Stages<Real>::final);
        sweep.noise_dt = dt;
        sweep.step = number;
        // Every step is observed, which is how a non-finite value comes to light.
        if (i == 0) sweep.orders.observes = with_energy ? Detail::energies : Detail::moment;
        magnet.convolve(*sweep.state);
        magnet.sweep(stages_.kernel, sweep, i == 0 ? magnet.checked(std::exchange(observer, {})) : Observer{});
    }
}

template <std::floating_point Real>
AdaptiveStepper<Real>::AdaptiveStepper(DeviceMagnet<Real>& magnet, const numerics::StepControl& control)
    : stages_(magnet, Scheme::dormand_prince, true), controller_(magnet.device(), control) {
    if (magnet.layout().systems > 1) throw InputError("adaptive steps take one system, not a batch");
}

template <std::floating_point Real>
auto AdaptiveStepper<Real>::sweep_and_sight(DeviceMagnet<Real>::Sweep sweep) -> std::shared_ptr<Sighting> {
    auto sighting = std::make_shared<Sighting>();
    sweep.orders.observes = Detail::energies;
    stages_.magnet->convolve(*sweep.state);
    stages_.magnet->sweep(stages_.kernel, sweep, [sighting](std::span<const Observation> seen) {
        sighting->seen.assign(seen.begin(), seen.end());
        for (const Observer& observer : std::exchange(sighting->waiting, {})) observer(seen);
    });
    return sighting;
}

template <std::floating_point Real>
void AdaptiveStepper<Real>::evaluate_first_slope(double t) {
    if (!sighting_) sighting_ = sweep_and_sight(stages_.sweep_of(std::array{0.0}, t, 0, Stages<Real>::slope_only));
}

template <std::floating_point Real>
void AdaptiveStepper<Real>::observe(double t, Observer observer) {
    evaluate_first_slope(t);
    Observer checked = stages_.magnet->checked(std::move(observer));
    if (sighting_->seen.empty()) return sighting_->waiting.push_back(std::move(checked));
    checked(sighting_->seen);
}

template <std::floating_point Real>
void AdaptiveStepper<Real>::begin(Magnetisation<Real>& from, std::int32_t slot, double remaining, bool judging) {
    DeviceMagnet<Real>& magnet = *stages_.magnet;
    controller_.plan(magnet.measures(), judging, remaining);
    controller_.begin(stages_.state(1)[0], from[0], stages_.first_slopes,
                      static_cast<std::size_t>(slot) * from[0].size(),
                      magnet.cells().magnet().gamma0 * stages_.tableau->rows[0][0]);
    magnet.convolve(stages_.state(1)[0]);
    controller_.wait();
}

template <std::floating_point Real>
double AdaptiveStepper<Real>::step(double t, const NextStop& next_stop) {
    DeviceMagnet<Real>& magnet = *stages_.magnet;
    const auto& [rows, times, error] = *stages_.tableau;
    auto& slots = stages_.slots;
    const double stop = next_stop(t);
    evaluate_first_slope(t);
    for (;; ++rejections_) {
        if (std::exchange(begun_towards_, {}) != stop) begin(magnet.state(), slots[0], stop - t, false);
        const double pieces = record().pieces;
        const double end = pieces == 1 ? stop : t + (pieces == 0 ? record().step : (stop - t) / pieces);
        if (!(record().proposal > std::max(1e-24, 1e-15 * t))) {
            throw Error(
                fmt::format("no step is short enough at t = {:.6g} s; is a field or a current not finite there?", t));
        }
        for (std::size_t i = 1; i < rows.size(); ++i) {
            const bool last = i + 1 == rows.size();
            const auto sweep = stages_.sweep_of(rows[i], std::lerp(t, end, times[i]), end - t,
                                                last ? Stages<Real>::trial : Stages<Real>::inner);
            if (i > 1) magnet.convolve(*sweep.state);
            magnet.sweep(stages_.kernel, sweep);
        }
        // Across a jump of a field, the true error is up to 170 times the estimate.
        const double caution = magnet.parameters().jumps_within(t, end, *stages_.tableau) ? 170 : 1;
        auto judged = stages_.sweep_of(error, end, caution * (end - t), Stages<Real>::judge);
        // The last slope takes the third's place, once the error has had that.
        judged.orders.stage.slot = slots[2];
        ++judged.arrays_moved;
        auto sighting = sweep_and_sight(judged);

        // Hoping that the step stands, begin the next.
        const double next = next_stop(end);
        begin(stages_.state(rows.size()), slots[2], next - end, true);
        if (record().rejected != 0) continue;
        std::swap(magnet.state(), stages_.state(rows.size()));
        std::swap(slots[0], slots[2]);
        sighting_ = std::move(sighting);
        begun_towards_ = next;
        return end;
    }
}

template <std::floating_point Real>
void AdaptiveStepper<Real>::restart(const numerics::StepRecord<Real>& record) {
    controller_.restore(record);
    sighting_.reset();
    begun_towards_.reset();
}

template class Stages<float>;
template class Stages<double>;
template class FixedStepper<float>;
template class FixedStepper<double>;
template class AdaptiveStepper<float>;
template class AdaptiveStepper<double>;

}  // namespace fieldkiln::llg
