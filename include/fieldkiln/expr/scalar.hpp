// Scalar expressions of position and time: immutable trees, folded as they are built.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

namespace fieldkiln::expr {

enum class Variable { x, y, z, t };

/// The values of x, y, z and t.
using Point = std::array<double, 4>;

/// A set of variables, one bit each.
using Variables = unsigned;
[[nodiscard]] constexpr Variables only(Variable variable) { return 1U << static_cast<unsigned>(variable); }
inline constexpr Variables position_variables = only(Variable::x) | only(Variable::y) | only(Variable::z);
inline constexpr Variables all_variables = position_variables | only(Variable::t);

/// Truth values are 1 and 0.
// clang-format off
enum class Op {
    number, variable, sampled,
    add, subtract, multiply, divide, power, modulo, negate,
    less, less_equal, equal, not_equal, both, either, logical_not, conditional,
    sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, exp, log, log10, sqrt, erf,
    abs, sign, floor, ceil, hypot, min, max,
};
// clang-format on

/// Data on the host, as a function of position.
using Sampler = std::function<double(double x, double y, double z)>;

class Scalar {
public:
    Scalar(double number = 0);  // implicit, so that formulas read as written
    explicit Scalar(Variable variable);

    /// A leaf that only the host can evaluate. `sampler` is copied freely, so it should share large data.
    [[nodiscard]] static Scalar sampled(Sampler sampler);

    /// Folds constant operands, and drops terms such as a + 0, 1 a and 0 a.
    [[nodiscard]] static Scalar apply(Op op, std::vector<Scalar> operands);

    [[nodiscard]] Op op() const noexcept;
    [[nodiscard]] const std::vector<Scalar>& operands() const noexcept;
    /// The value, if op() is `number`; the variable's index, if it is `variable`.
    [[nodiscard]] double number() const noexcept;
    /// Empty unless op() is `sampled`.
    [[nodiscard]] const Sampler& sampler() const noexcept;
    [[nodiscard]] bool is(double value) const noexcept { return op() == Op::number && number() == value; }
    [[nodiscard]] Variables uses() const noexcept;
    [[nodiscard]] std::size_t depth() const noexcept;
    /// Equal for copies of one tree, so that shared parts are visited once.
    [[nodiscard]] const void* identity() const noexcept { return node_.get(); }

private:
    struct Node;
    std::shared_ptr<const Node> node_;
};

[[nodiscard]] inline Scalar operator+(const Scalar& a, const Scalar& b) { return Scalar::apply(Op::add, {a, b}); }
[[nodiscard]] inline Scalar operator-(const Scalar& a, const Scalar& b) { return Scalar::apply(Op::subtract, {a, b}); }
[[nodiscard]] inline Scalar operator*(const Scalar& a, const Scalar& b) { return Scalar::apply(Op::multiply, {a, b}); }
[[nodiscard]] inline Scalar operator/(const Scalar& a, const Scalar& b) { return Scalar::apply(Op::divide, {a, b}); }
[[nodiscard]] inline Scalar operator-(const Scalar& a) { return Scalar::apply(Op::negate, {a}); }

/// The partial derivative. Steps, such as comparisons, `floor` and sampled data, count as flat.
[[nodiscard]] Scalar derivative(const Scalar& f, Variable variable);

}  // namespace fieldkiln::expr
