#pragma once

#include <fieldkiln/runtime/kernel.hpp>
#include <functional>

namespace fieldkiln::numerics {

/// Heun's method for dy/dt = f(y, t) on a flat array. A solver that fuses the stages into its own kernel takes the
/// same two formulas from heun.cl.
template <std::floating_point Real>
class PredictorCorrector {
public:
    /// Queues the work that sets `rate` to f(y, t).
    using Rate = std::function<void(runtime::Buffer<Real>& rate, const runtime::Buffer<Real>& y, double t)>;

    /// Allocates two work arrays of `count` values.
    PredictorCorrector(runtime::Device& device, std::size_t count);

    /// Takes y from t to t + dt. Enqueues and returns; allocates nothing.
    void step(runtime::Buffer<Real>& y, double t, double dt, const Rate& rate);

private:
    using Stage =
        runtime::Kernel<runtime::InOut<Real>, runtime::In<Real>, runtime::In<Real>, Real, std::uint64_t, std::uint64_t>;

    runtime::Buffer<Real> predicted_;
    runtime::Buffer<Real> rate_;
    runtime::Program program_;
    Stage predict_;
    Stage correct_;
};

/// The factor by which one step of Heun's method multiplies the amplitude of dy/dt = (i - damping) omega y.
[[nodiscard]] double heun_gain(double omega_dt, double damping);

}  // namespace fieldkiln::numerics
