// Operators and functions on values with shapes. A misfit throws InputError, naming the shapes.
#pragma once

#include <fieldkiln/expr/value.hpp>
#include <string_view>

namespace fieldkiln::expr {

/// Sums and branches need equal shapes; a scalar may scale anything; a matrix may multiply a vector or a matrix.
/// Everything else takes scalars.
[[nodiscard]] Value combine(Op op, const std::vector<Value>& operands);

[[nodiscard]] const std::vector<std::string>& function_names();

/// `name` is one of `function_names`.
[[nodiscard]] Value call_function(std::string_view name, const std::vector<Value>& arguments);

}  // namespace fieldkiln::expr
