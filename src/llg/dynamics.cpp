#include "dynamics.hpp"

#include <fmt/core.h>

#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/stepper.hpp>

namespace fieldkiln::llg {
namespace {

template <std::floating_point Real>
class Fused final : public Dynamics<Real> {
public:
    Fused(runtime::Device& device, const Problem& problem)
        : field_(std::span(&problem.setup.magnet.drives[param::field], 3)), solver_(device, *problem.fused) {}

    Magnetisation<Real>& state() override { return solver_.state(); }
    const Layout& layout() const override { return solver_.layout(); }
    void observe(double t, Observer observer) override { solver_.observe(field_at(t), std::move(observer)); }
    void flush() override { solver_.flush(); }

    double step(double t, const Stride& stride, std::uint64_t number, bool with_energy, Observer observer) override {
        const double dt = std::get<double>(stride);
        const Step step{dt, field_at(t), field_at(t + dt), with_energy};
        solver_.set_steps_done(number);
        solver_.step(step, std::move(observer));
        try {
            if (!std::isfinite(length(step.field_start) + length(step.field_end))) solver_.flush();
        } catch (const Error& error) {
            throw Error(fmt::format("{}: the applied field is not finite at t = {:.6g} s", error.what(),
                                    std::isfinite(length(step.field_start)) ? t + dt : t));
        }
        return t + dt;
    }

private:
    Vector field_at(double t) {
        const auto h = field_({0, 0, 0, t});
        return {h[0], h[1], h[2]};
    }

    expr::Evaluator field_;
    Solver<Real> solver_;
};

template <std::floating_point Real, class Stepper>
class OnMagnet : public Dynamics<Real> {
public:
    OnMagnet(DeviceMagnet<Real>& magnet, const auto& settings) : stepper(magnet, settings), magnet_(&magnet) {}

    Magnetisation<Real>& state() override { return magnet_->state(); }
    const Layout& layout() const override { return magnet_->layout(); }
    void observe(double t, Observer observer) override { stepper.observe(t, std::move(observer)); }
    void flush() override { magnet_->flush(); }

    Stepper stepper;

private:
    DeviceMagnet<Real>* magnet_;
};

template <std::floating_point Real>
class Fixed final : public OnMagnet<Real, FixedStepper<Real>> {
public:
    using OnMagnet<Real, FixedStepper<Real>>::OnMagnet;

    double step(double t, const Stride& stride, std::uint64_t number, bool with_energy, Observer observer) override {
        this->stepper.step(t, std::get<double>(stride), number, with_energy, std::move(observer));
        return t + std::get<double>(stride);
    }
};

template <std::floating_point Real>
class Adaptive final : public OnMagnet<Real, AdaptiveStepper<Real>> {
public:
    using OnMagnet<Real, AdaptiveStepper<Real>>::OnMagnet;

    double step(double t, const Stride& stride, std::uint64_t, bool, Observer observer) override {
        if (observer) this->observe(t, std::move(observer));
        return this->stepper.step(t, std::get<driver::NextStop>(stride));
    }

    double longest_next_step() const override { return this->stepper.record().proposal; }

    void save(io::Checkpoint& checkpoint) const override {
        checkpoint.put("step_control", std::vector{this->stepper.record().proposal, this->stepper.record().last_error});
    }

    void restore(const io::Checkpoint& checkpoint) override {
        if (!checkpoint.has("step_control")) return;  // it is from before the first step
        const auto& values = checkpoint.get<Real>("step_control", 2);
        this->stepper.restart({.proposal = values[0], .last_error = values[1]});
    }
};

}  // namespace

template <std::floating_point Real>
std::unique_ptr<Dynamics<Real>> make_dynamics(runtime::Device& device, const Problem& problem,
                                              DeviceMagnet<Real>* magnet) {
    if (problem.fused) return std::make_unique<Fused<Real>>(device, problem);
    if (problem.setup.adaptive) return std::make_unique<Adaptive<Real>>(*magnet, problem.control);
    return std::make_unique<Fixed<Real>>(*magnet, *problem.setup.scheme);
}

template std::unique_ptr<Dynamics<float>> make_dynamics(runtime::Device&, const Problem&, DeviceMagnet<float>*);
template std::unique_ptr<Dynamics<double>> make_dynamics(runtime::Device&, const Problem&, DeviceMagnet<double>*);

}  // namespace fieldkiln::llg
