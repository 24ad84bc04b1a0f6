#include "operations.hpp"

#include <algorithm>
#include <cmath>

namespace fieldkiln::expr {
namespace {

constexpr double truth(bool holds) { return holds ? 1 : 0; }

// sign, min and max pass a NaN on, so that it cannot hide.
constexpr std::array table{
    Operation{Op::add, "", 2, "{0} + {1}", [](double a, double b, double) { return a + b; }},
    Operation{Op::subtract, "", 2, "{0} - {1}", [](double a, double b, double) { return a - b; }},
    Operation{Op::multiply, "", 2, "{0} * {1}", [](double a, double b, double) { return a * b; }},
    Operation{Op::divide, "", 2, "{0} / {1}", [](double a, double b, double) { return a / b; }},
    Operation{Op::power, "pow", 2, "pow({0}, {1})", [](double a, double b, double) { return std::pow(a, b); }},
    Operation{Op::modulo, "mod", 2, "{0} - {1} * floor({0} / {1})",
              [](double a, double b, double) { return a - b * std::floor(a / b); }},
    Operation{Op::negate, "", 1, "-{0}", [](double a, double, double) { return -a; }},
    Operation{Op::less, "lt", 2, "{0} < {1}", [](double a, double b, double) { return truth(a < b); }},
    Operation{Op::less_equal, "le", 2, "{0} <= {1}", [](double a, double b, double) { return truth(a <= b); }},
    Operation{Op::equal, "eq", 2, "{0} == {1}", [](double a, double b, double) { return truth(a == b); }},
    Operation{Op::not_equal, "ne", 2, "{0} != {1}", [](double a, double b, double) { return truth(a != b); }},
    Operation{Op::both, "And", 2, "{0} != 0 && {1} != 0",
              [](double a, double b, double) { return truth(a != 0 && b != 0); }},
    Operation{Op::either, "Or", 2, "{0} != 0 || {1} != 0",
              [](double a, double b, double) { return truth(a != 0 || b != 0); }},
    Operation{Op::logical_not, "Not", 1, "{0} == 0", [](double a, double, double) { return truth(a == 0); }},
    Operation{Op::conditional, "conditional", 3, "{0} != 0 ? {1} : {2}",
              [](double a, double b, double c) { return a != 0 ? b : c; }},
    Operation{Op::sin, "sin", 1, "sin({0})", [](double a, double, double) { return std::sin(a); }},
    Operation{Op::cos, "cos", 1, "cos({0})", [](double a, double, double) { return std::cos(a); }},
    Operation{Op::tan, "tan", 1, "tan({0})", [](double a, double, double) { return std::tan(a); }},
    Operation{Op::asin, "asin", 1, "asin({0})", [](double a, double, double) { return std::asin(a); }},
    Operation{Op::acos, "acos", 1, "acos({0})", [](double a, double, double) { return std::acos(a); }},
    Operation{Op::atan, "atan", 1, "atan({0})", [](double a, double, double) { return std::atan(a); }},
    Operation{Op::atan2, "atan2", 2, "atan2({0}, {1})", [](double a, double b, double) { return std::atan2(a, b); }},
    Operation{Op::sinh, "sinh", 1, "sinh({0})", [](double a, double, double) { return std::sinh(a); }},
    Operation{Op::cosh, "cosh", 1, "cosh({0})", [](double a, double, double) { return std::cosh(a); }},
    Operation{Op::tanh, "tanh", 1, "tanh({0})", [](double a, double, double) { return std::tanh(a); }},
    Operation{Op::exp, "exp", 1, "exp({0})", [](double a, double, double) { return std::exp(a); }},
    Operation{Op::log, "log", 1, "log({0})", [](double a, double, double) { return std::log(a); }},
    Operation{Op::log10, "log10", 1, "log10({0})", [](double a, double, double) { return std::log10(a); }},
    Operation{Op::sqrt, "sqrt", 1, "sqrt({0})", [](double a, double, double) { return std::sqrt(a); }},
    Operation{Op::erf, "erf", 1, "erf({0})", [](double a, double, double) { return std::erf(a); }},
    Operation{Op::abs, "abs", 1, "fabs({0})", [](double a, double, double) { return std::abs(a); }},
    Operation{Op::sign, "sign", 1, "isnan({0}) ? {0} : sign({0})",
              [](double a, double, double) { return a > 0   ? 1
                                                    : a < 0 ? -1
                                                            : a; }},
    Operation{Op::floor, "floor", 1, "floor({0})", [](double a, double, double) { return std::floor(a); }},
    Operation{Op::ceil, "ceil", 1, "ceil({0})", [](double a, double, double) { return std::ceil(a); }},
    Operation{Op::hypot, "hypot", 2, "hypot({0}, {1})", [](double a, double b, double) { return std::hypot(a, b); }},
    Operation{Op::min, "min", 2, "isnan({0}) || {0} < {1} ? {0} : {1}",
              [](double a, double b, double) { return std::isnan(a) || a < b ? a : b; }},
    Operation{Op::max, "max", 2, "isnan({0}) || {0} > {1} ? {0} : {1}",
              [](double a, double b, double) { return std::isnan(a) || a > b ? a : b; }},
};

}  // namespace

std::span<const Operation> operations() { return table; }

const Operation& operation(Op op) { return *std::ranges::find(table, op, &Operation::op); }

}  // namespace fieldkiln::expr
