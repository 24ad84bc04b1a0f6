#pragma once

#include <fieldkiln/llg/device_magnet.hpp>

namespace fieldkiln::llg {

/// Mirrors the enum in descent_record.cl.
enum class Stop : std::uint32_t { running, max_torque, rounding_floor, stalled, not_finite };

/// Mirrors DescentRecord in descent_record.cl.
template <class Real>
struct DescentRecord {
    Real momentum;
    Real torque;  ///< max |m x H| in A/m, of the last state evaluated
    Real best;
    Real climb;
    Real travel;
    std::uint32_t iterations;
    std::uint32_t since_restart;
    std::uint32_t since_progress;
    std::uint32_t at_rest;
    std::uint32_t last_move;
    Stop stop;
};

struct Minimisation {
    double max_torque = 0.01;  ///< A/m
    std::uint32_t max_iterations = 1'000'000;
};

/// The arrays of vectors that a Minimiser allocates.
inline constexpr std::size_t minimiser_states = 2;

/// Takes a magnet to the nearest minimum of its energy, by accelerated descent. Currents and noise play no part.
/// The device decides when to stop, so the result does not depend on when the host looks.
template <std::floating_point Real>
class Minimiser {
public:
    /// `magnet` must outlive this.
    explicit Minimiser(DeviceMagnet<Real>& magnet);

    /// `nudge` first turns m by about 0.01 rad, so that it does not stay balanced on a maximum or a saddle.
    void start(const Applied& applied, const Minimisation& limits, bool nudge = false);
    /// Queues some iterations, and returns false once the minimum is reached: the torque is within `max_torque`, or at
    /// the floor that rounding sets. Throws ConvergenceError if it stalls above both, or runs out of iterations.
    [[nodiscard]] bool advance();
    /// Waits for the iterations queued, after which the magnet's state, `record` and `velocity` belong together.
    void settle();

    [[nodiscard]] const DescentRecord<Real>& record() const noexcept { return record_; }
    [[nodiscard]] Magnetisation<Real>& velocity() noexcept { return velocity_; }
    /// Goes on from a record, once the state and the velocity that go with it are in place.
    void resume(const Applied& applied, const Minimisation& limits, const DescentRecord<Real>& record);

    /// Observes the present state, energies included.
    void observe(const Applied& applied, Observer observer) {
        magnet_->observe(descend_, applied, std::move(observer));
    }

private:
    void iterate(std::int32_t choice);
    void read_record();

    DeviceMagnet<Real>* magnet_;
    DeviceMagnet<Real>::SweepKernel descend_;
    std::size_t group_;
    runtime::Kernel<runtime::InOut<Real>, runtime::In<Real>, std::uint32_t, Real> control_;
    Magnetisation<Real> next_;
    Magnetisation<Real> velocity_;
    runtime::Buffer<Real> on_device_;
    runtime::Readback readback_;
    double demag_bound_;
    Applied applied_;
    Minimisation limits_;
    DescentRecord<Real> record_{};
    std::uint32_t queued_ = 0;
    bool reading_ = false;
};

}  // namespace fieldkiln::llg
