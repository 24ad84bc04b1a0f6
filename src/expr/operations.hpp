// What each operation is called, and what it means on the host and on the device.
#pragma once

#include <fieldkiln/expr/scalar.hpp>
#include <span>
#include <string_view>

namespace fieldkiln::expr {

struct Operation {
    Op op;
    std::string_view name;  ///< as a function; empty for a bare operator
    std::size_t arity;
    std::string_view opencl;  ///< a format string over the operands
    double (*host)(double, double, double);
};

[[nodiscard]] std::span<const Operation> operations();

/// `op` is not `number`, `variable` or `sampled`.
[[nodiscard]] const Operation& operation(Op op);

}  // namespace fieldkiln::expr
