#pragma once

#include <fieldkiln/expr/scalar.hpp>
#include <string>

namespace fieldkiln::expr {

/// The operations of an expression that mix position and time, as OpenCL C. Everything else is for the host to
/// evaluate, in double: so lengths in metres cannot underflow, and a new value or a new time builds nothing.
struct OpenClFunction {
    /// Defines `real NAME(global const real* samples, size_t stride, const real* parameters)`, where `samples[i
    /// stride]` is `fields[i]` at the point in question. It holds none of the user's text.
    std::string source;
    std::vector<Scalar> fields;      ///< the parts that depend on position alone
    std::vector<Scalar> parameters;  ///< the parts that do not depend on position
};

[[nodiscard]] OpenClFunction to_opencl(const Scalar& expression, const std::string& name);

}  // namespace fieldkiln::expr
