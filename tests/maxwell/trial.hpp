// A solver with its clock, and measures of its fields.
#pragma once

#include <fieldkiln/maxwell/solver.hpp>

#include "models.hpp"
#include "support/device.hpp"

namespace fieldkiln::test {

template <class Real>
class Trial {
public:
    explicit Trial(const maxwell::Model& model, const maxwell::Sources& sources = {}, runtime::Device& on = device(),
                   std::optional<maxwell::CellRange> owned = {});

    [[nodiscard]] maxwell::Solver<Real>& solver() { return solver_; }
    [[nodiscard]] double stable_step() const;

    void start(const Field& field);
    void step(double dt, std::size_t count);
    /// In equal steps of at most `longest`.
    void run(double duration, double longest);

    [[nodiscard]] double energy();
    /// Of the owned cells, in V/m.
    [[nodiscard]] std::vector<double> coefficients();
    /// The L2 norm of the difference in (E, Z0 H), over that of `scale`, or else of the exact field.
    [[nodiscard]] double error(const Field& exact, const Field& scale = {});

private:
    std::shared_ptr<const maxwell::Coupling> coupling_;
    maxwell::Solver<Real> solver_;
    double time_ = 0;
};

/// `factor` times the least of inradius / (c0 (order + 1)^(4/3)).
[[nodiscard]] double step_by_rule(const maxwell::Model& model, double factor);

/// The largest difference, over the largest value of the first.
[[nodiscard]] double difference(const std::vector<double>& one, const std::vector<double>& other);

}  // namespace fieldkiln::test
