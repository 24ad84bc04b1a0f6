#pragma once

#include <fieldkiln/runtime/kernel.hpp>

namespace fieldkiln::numerics {

/// Mirrors the record in step_control.cl.
template <class Real>
struct StepRecord {
    Real proposal;    ///< the step that the error allows
    Real last_error;  ///< of the last accepted step, relative to the tolerance
    Real step;        ///< the one planned
    Real pieces;      ///< steps of that length to the next time that must be met; 0 if that is far
    Real rejected;    ///< 1 if the last step judged was, else 0
};

struct StepControl {
    double tolerance = 0;  ///< of one step's error; less in proportion where the state changes by under 1/30
    double first = 0;
    double longest = 0;
};

/// Judges each step and plans the next on the device. A solver calls `plan` and `begin`, queues whatever of the next
/// stage does not depend on its time, and only then calls `wait`: so the device never runs dry.
template <std::floating_point Real>
class StepController {
public:
    StepController(runtime::Device& device, const StepControl& control);

    /// `errors` holds the Gauges that step_control.cl describes, and is looked at only if `judging`.
    /// `remaining` is the time from the next step's start to the next time that must be met.
    void plan(const runtime::Buffer<Real>& errors, bool judging, double remaining);
    /// stage <- y + weight step slopes[offset ...], with the planned step.
    void begin(runtime::Buffer<Real>& stage, const runtime::Buffer<Real>& y, const runtime::Buffer<Real>& slopes,
               std::size_t offset, double weight);
    /// For the last `plan`, but for nothing queued after it.
    void wait();

    /// As of the last `wait`. Restoring it makes a run go on with the same steps.
    [[nodiscard]] const StepRecord<Real>& record() const noexcept { return record_; }
    void restore(const StepRecord<Real>& record);

private:
    using In = runtime::In<Real>;
    using Out = runtime::InOut<Real>;

    StepControl control_;
    std::size_t group_;
    runtime::Program program_;
    runtime::Kernel<Out, In, std::uint32_t, Real, Real, Real> plan_;
    runtime::Kernel<Out, In, In, In, std::uint64_t, Real, std::uint64_t, std::uint64_t> begin_;
    runtime::Buffer<Real> on_device_;
    runtime::Readback readback_;
    StepRecord<Real> record_{};
};

}  // namespace fieldkiln::numerics
