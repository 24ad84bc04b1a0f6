#pragma once

#include <fieldkiln/driver/module.hpp>

#include "problem.hpp"

namespace fieldkiln::llg {

/// The minima that a case asks for, in turn: that of [minimize], then each point of [hysteresis].
template <std::floating_point Real>
class Statics {
public:
    struct Minimum {
        Observation seen;
        double charge = 0;
        double torque = 0;
        double iterations = 0;
        double at_floor = 0;        ///< 1 if rounding stopped it short of max_torque
        double fall_if_nudged = 0;  ///< J, of a saddle that was kept
    };

    /// Gives the present state's topological charge, and waits for it.
    using Charge = std::function<double()>;
    /// Gets each point of the loop, while the magnet is still in that state.
    using OnPoint = std::function<void(std::size_t point, const Minimum&)>;

    /// Both must outlive this.
    Statics(const Problem& problem, DeviceMagnet<Real>& magnet) : problem_(&problem), magnet_(&magnet) {}

    /// Works a little, and says on what. Gives nothing once all minima are found.
    [[nodiscard]] std::optional<std::string> advance(const Charge& charge, const OnPoint& on_point);
    [[nodiscard]] bool finished() const { return found_ == count(); }
    /// Makes the magnet's state that of the last iteration.
    void settle();
    /// Observes the present state in the field at t = 0, and waits for it.
    [[nodiscard]] Observation observe();

    void save(io::Checkpoint& checkpoint);
    void restore(const io::Checkpoint& checkpoint);
    /// Adds `minimized` and `hysteresis`, as far as they have got.
    void add_results(driver::Json& results, std::vector<std::string>& warnings) const;

    /// Frees the minimiser's memory.
    void release() { minimiser_.reset(); }

private:
    [[nodiscard]] std::size_t before_loop() const { return problem_->setup.minimize ? 1 : 0; }
    [[nodiscard]] std::size_t count() const {
        return before_loop() + (problem_->setup.loop ? problem_->setup.loop->fields.size() : 0);
    }
    [[nodiscard]] Relaxation task(std::size_t index) const;
    Minimiser<Real>& minimiser();
    Observation observe(const Applied& applied);
    void accept_first(const Minimum& minimum);

    const Problem* problem_;
    DeviceMagnet<Real>* magnet_;
    std::optional<Minimiser<Real>> minimiser_;
    std::size_t found_ = 0;
    bool started_ = false;
    std::vector<Real> unnudged_;  ///< the first minimum of [minimize], while its stability is tested
    Minimum minimized_;
    std::vector<double> m_along_;  ///< the loop's axis, at each point so far
};

}  // namespace fieldkiln::llg
