#include <fieldkiln/expr/scalar.hpp>
#include <numbers>
#include <unordered_map>

namespace fieldkiln::expr {
namespace {

Scalar call(Op op, const Scalar& a) { return Scalar::apply(op, {a}); }

/// The derivative of `f`, given those of its operands.
Scalar chain_rule(const Scalar& f, const std::vector<Scalar>& slopes) {
    const Scalar& a = f.operands().front();
    const Scalar& b = f.operands().back();
    const Scalar& da = slopes.front();
    const Scalar& db = slopes.back();
    switch (f.op()) {
        case Op::add: return da + db;
        case Op::subtract: return da - db;
        case Op::multiply: return da * b + a * db;
        case Op::divide: return (da - f * db) / b;
        case Op::power: return b * Scalar::apply(Op::power, {a, b - 1}) * da + f * call(Op::log, a) * db;
        case Op::modulo: return da - call(Op::floor, a / b) * db;
        case Op::negate: return -da;
        case Op::conditional: return Scalar::apply(Op::conditional, {a, slopes[1], slopes[2]});
        case Op::sin: return call(Op::cos, a) * da;
        case Op::cos: return -call(Op::sin, a) * da;
        case Op::tan: return (1 + f * f) * da;
        case Op::asin: return da / call(Op::sqrt, 1 - a * a);
        case Op::acos: return -da / call(Op::sqrt, 1 - a * a);
        case Op::atan: return da / (1 + a * a);
        case Op::atan2: return (b * da - a * db) / (a * a + b * b);
        case Op::sinh: return call(Op::cosh, a) * da;
        case Op::cosh: return call(Op::sinh, a) * da;
        case Op::tanh: return (1 - f * f) * da;
        case Op::exp: return f * da;
        case Op::log: return da / a;
        case Op::log10: return da / (std::numbers::ln10 * a);
        case Op::sqrt: return da / (2 * f);
        case Op::erf: return 2 * std::numbers::inv_sqrtpi * call(Op::exp, -(a * a)) * da;
        case Op::abs: return call(Op::sign, a) * da;
        case Op::hypot: return (a * da + b * db) / f;
        case Op::min: return Scalar::apply(Op::conditional, {Scalar::apply(Op::less, {a, b}), da, db});
        case Op::max: return Scalar::apply(Op::conditional, {Scalar::apply(Op::less, {b, a}), da, db});
        default: return 0;  // piecewise constant
    }
}

Scalar differentiate(const Scalar& f, Variable variable, std::unordered_map<const void*, Scalar>& known) {
    if ((f.uses() & only(variable)) == 0 || f.op() == Op::sampled) return 0;
    if (f.op() == Op::variable) return 1;
    if (const auto found = known.find(f.identity()); found != known.end()) return found->second;
    std::vector<Scalar> slopes;
    for (const Scalar& operand : f.operands()) slopes.push_back(differentiate(operand, variable, known));
    return known[f.identity()] = chain_rule(f, slopes);
}

}  // namespace

Scalar derivative(const Scalar& f, Variable variable) {
    std::unordered_map<const void*, Scalar> known;
    return differentiate(f, variable, known);
}

}  // namespace fieldkiln::expr
