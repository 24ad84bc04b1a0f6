#pragma once

#include <fieldkiln/expr/scalar.hpp>
#include <string>

namespace fieldkiln::expr {

/// The form of an expression as OpenCL C, apart from its numbers.
struct OpenClFunction {
    /// Defines `real NAME(real x, real y, real z, global const real* parameters)`. It holds none of the user's text.
    std::string source;
    /// The parts that do not depend on position. Evaluate them on the host, in double, and pass them in this order:
    /// a new value or a new time then builds nothing.
    std::vector<Scalar> parameters;
};

[[nodiscard]] OpenClFunction to_opencl(const Scalar& expression, const std::string& name);

}  // namespace fieldkiln::expr
