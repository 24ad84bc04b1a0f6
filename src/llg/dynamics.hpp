#pragma once

#include <fieldkiln/driver/module.hpp>

#include "problem.hpp"

namespace fieldkiln::llg {

/// A fixed step, or for an adaptive one the times that it must not pass.
using Stride = std::variant<double, driver::NextStop>;

/// The three ways to step in time, behind one face: Solver, FixedStepper and AdaptiveStepper.
template <std::floating_point Real>
class Dynamics {
public:
    virtual ~Dynamics() = default;

    [[nodiscard]] virtual Magnetisation<Real>& state() = 0;
    [[nodiscard]] virtual const Layout& layout() const = 0;
    /// Observes the present state, energies included.
    virtual void observe(double t, Observer observer) = 0;
    virtual void flush() = 0;
    /// Takes step `number` from t and returns the time reached. `observer`, if any, sees the state before it.
    virtual double step(double t, const Stride& stride, std::uint64_t number, bool with_energy, Observer observer) = 0;

    [[nodiscard]] virtual double longest_next_step() const { return 0; }
    virtual void save(io::Checkpoint&) const {}
    virtual void restore(const io::Checkpoint&) {}
};

/// `magnet` is null if and only if the problem is fused. It must outlive the result, as must `problem`.
template <std::floating_point Real>
[[nodiscard]] std::unique_ptr<Dynamics<Real>> make_dynamics(runtime::Device& device, const Problem& problem,
                                                            DeviceMagnet<Real>* magnet);

}  // namespace fieldkiln::llg
