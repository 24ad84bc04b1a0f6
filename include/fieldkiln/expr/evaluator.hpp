#pragma once

#include <fieldkiln/expr/scalar.hpp>
#include <span>

namespace fieldkiln::expr {

/// Evaluates several expressions on the host, in double. A call redoes only the operations whose variables have
/// changed since the last one, so a sweep along x costs nothing for the parts in y and z.
class Evaluator {
public:
    explicit Evaluator(std::span<const Scalar> expressions);

    /// One value per expression, valid until the next call.
    [[nodiscard]] std::span<const double> operator()(const Point& point);

private:
    struct Instruction {
        double (*function)(double, double, double);
        Variables uses;
        std::size_t result;
        std::array<std::size_t, 3> operands;
    };

    std::vector<double> slots_;  ///< the variables, then one for each constant and operation
    std::vector<std::pair<Sampler, std::size_t>> samplers_;  ///< each with its slot
    std::vector<Instruction> instructions_;
    std::vector<std::size_t> outputs_;
    std::vector<double> values_;
};

}  // namespace fieldkiln::expr
