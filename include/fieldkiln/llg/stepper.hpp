// Time integration of any magnet. For one material without demag, Solver's fused Heun step is several times faster.
#pragma once

#include <fieldkiln/llg/device_magnet.hpp>
#include <fieldkiln/llg/time_step.hpp>
#include <fieldkiln/numerics/step_controller.hpp>

namespace fieldkiln::llg {

/// The arrays of vectors that a stepper allocates.
[[nodiscard]] std::size_t stepper_states(Scheme scheme);

/// The stages of a Runge-Kutta scheme, each one sweep, and the arrays between them.
template <std::floating_point Real>
class Stages {
public:
    /// Mirrors the enum in stage.cl.
    enum Kind : std::int32_t { inner, final, trial, judge, slope_only };

    Stages(DeviceMagnet<Real>& magnet, Scheme scheme, bool adaptive);

    /// The state that stage i starts from: the magnet's own for stage 0.
    [[nodiscard]] Magnetisation<Real>& state(std::size_t stage) {
        return stage == 0 ? magnet->state() : between[(stage - 1) % 2];
    }
    /// All but the convolution of a stage. `weights` are those of the slopes up to its own, times `dt`.
    [[nodiscard]] DeviceMagnet<Real>::Sweep sweep_of(std::span<const double> weights, double t, double dt, Kind kind);

    DeviceMagnet<Real>* magnet;
    const numerics::Tableau* tableau;
    DeviceMagnet<Real>::SweepKernel kernel;
    std::vector<Magnetisation<Real>> between;
    runtime::Buffer<Real> first_slopes;
    runtime::Buffer<Real> later_slopes;
    std::vector<std::int32_t> slots;  ///< of each stage's slope, as far as they are kept
};

/// Steps of a given length. Above 0 K the scheme must be Heun's.
template <std::floating_point Real>
class FixedStepper {
public:
    /// `magnet` must outlive this.
    FixedStepper(DeviceMagnet<Real>& magnet, Scheme scheme);

    /// `observer`, if any, sees the state before the step, at no extra cost. `number` selects the noise.
    void step(double t, double dt, std::uint64_t number, bool with_energy = false, Observer observer = {});
    /// Observes the present state, energies included.
    void observe(double t, Observer observer) { stages_.magnet->observe(stages_.kernel, {t}, std::move(observer)); }

private:
    Stages<Real> stages_;
};

/// The Dormand-Prince scheme with control of the largest error of m in one step, for one system at 0 K.
template <std::floating_point Real>
class AdaptiveStepper {
public:
    /// Gives the first time after its argument at which a step must end, or infinity.
    using NextStop = std::function<double(double)>;

    /// `magnet` must outlive this. Between steps nothing else may use it, unless `restart` follows.
    AdaptiveStepper(DeviceMagnet<Real>& magnet, const numerics::StepControl& control);

    /// Takes one step from t, repeating it shorter until it is accurate, and returns the time reached. The next step
    /// has by then been begun. Throws Error if no step is short enough.
    [[nodiscard]] double step(double t, const NextStop& next_stop);
    /// Observes the present state, energies included. After a step that costs nothing.
    void observe(double t, Observer observer);

    /// The next step is no longer than its proposal.
    [[nodiscard]] const numerics::StepRecord<Real>& record() const noexcept { return controller_.record(); }
    /// Forgets what it knew of the state, which the caller has changed, and goes on from `record`.
    void restart(const numerics::StepRecord<Real>& record);
    [[nodiscard]] std::uint64_t rejections() const noexcept { return rejections_; }

private:
    /// The observation of the present state, which may still be on its way.
    struct Sighting {
        std::vector<Observation> seen;
        std::vector<Observer> waiting;
    };

    std::shared_ptr<Sighting> sweep_and_sight(DeviceMagnet<Real>::Sweep sweep);
    void evaluate_first_slope(double t);
    void begin(Magnetisation<Real>& from, std::int32_t slot, double remaining, bool judging);

    Stages<Real> stages_;
    numerics::StepController<Real> controller_;
    std::shared_ptr<Sighting> sighting_;   ///< null until the present state's slope is known
    std::optional<double> begun_towards_;  ///< the stop that the step under way was planned for
    std::uint64_t rejections_ = 0;
};

}  // namespace fieldkiln::llg
