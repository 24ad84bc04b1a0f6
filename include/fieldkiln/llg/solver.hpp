#pragma once

#include <fieldkiln/llg/magnetisation.hpp>
#include <fieldkiln/llg/observation.hpp>
#include <fieldkiln/numerics/deferred_sums.hpp>
#include <fieldkiln/numerics/noise.hpp>

namespace fieldkiln::llg {

/// Speed is counted in these: one cell of one system, advanced by one step.
inline constexpr const char* work_unit = "node-steps";

template <class Real>
struct Coefficients;

struct Step {
    double dt = 0;
    Vector field_start{};  ///< the applied field H, A/m
    Vector field_end{};
    bool with_energy = false;
};

/// The device memory that a Solver with this layout allocates.
[[nodiscard]] std::vector<runtime::MemoryNeed> memory_needs(const Layout& layout, runtime::Precision precision);

/// The stochastic Heun scheme for one material in a uniform field, without demag: one launch a step for a whole batch.
///
/// Calls enqueue and return. Observers are called later, in order, from inside `step`, `observe` or `flush`. Those
/// throw Error, naming the step and the cell, once a non-finite value has appeared; no observer ever sees one.
template <std::floating_point Real>
class Solver {
public:
    /// Starts with m along x. Throws InputError before allocating anything if the device cannot run the model.
    Solver(runtime::Device& device, Model model, const LayoutChoices& choices = {});

    /// `observer`, if any, sees the state before the step, at no extra cost.
    void step(const Step& step, Observer observer = {});
    /// Observes the present state, energies included. Costs as much as a step.
    void observe(const Vector& field, Observer observer);
    /// Waits for the device and calls all waiting observers.
    void flush();

    [[nodiscard]] Magnetisation<Real>& state() noexcept { return state_; }
    [[nodiscard]] const Magnetisation<Real>& state() const noexcept { return state_; }
    [[nodiscard]] const Model& model() const noexcept { return model_; }
    [[nodiscard]] const Layout& layout() const noexcept { return layout_; }

    /// The noise of a step is a function of its number, so a restart sets this along with the state.
    [[nodiscard]] std::uint64_t steps_done() const noexcept { return steps_done_; }
    void set_steps_done(std::uint64_t steps) noexcept { steps_done_ = steps; }

private:
    using In = runtime::In<Real>;
    using Out = runtime::InOut<Real>;
    using StepKernel =
        runtime::Kernel<Out, Out, Out, In, In, In, In, Out, runtime::InOut<std::uint32_t>, Coefficients<Real>,
                        numerics::NoiseKey, std::uint64_t, std::uint64_t, std::int32_t>;

    StepKernel build_kernel(runtime::Device& device, const LayoutChoices& choices);
    void launch(const Step& step, Observer observer);
    void launch(const Step& step, std::size_t groups, numerics::DeferredSums<Real>::Receiver receiver);
    void receive(std::span<const Real> sums, const Step& step, const Observer& observer);

    Model model_;
    numerics::NoiseKey key_;
    Layout layout_;
    StepKernel kernel_;
    Magnetisation<Real> state_;
    Magnetisation<Real> next_;
    runtime::Buffer<Real> temperatures_;
    numerics::FaultRecord fault_;
    numerics::DeferredSums<Real> sums_;
    std::vector<Observation> observations_;
    std::uint64_t steps_done_ = 0;
};

/// Fills the ghost planes of all the slabs of one grid, given in order. Call it before each step.
template <std::floating_point Real>
void exchange_ghosts(std::span<Solver<Real>* const> slabs);

}  // namespace fieldkiln::llg
