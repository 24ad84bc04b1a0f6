#pragma once

#include <fieldkiln/expr/value.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <functional>
#include <string_view>

namespace fieldkiln::expr {

inline constexpr std::size_t max_length = 65'536;   ///< characters
inline constexpr std::size_t max_nesting = 100;     ///< brackets, signs and powers inside one another
inline constexpr std::size_t max_depth = 2'000;     ///< operations applied one to the result of another
inline constexpr std::size_t max_work = 1'000'000;  ///< scalar entries of all intermediate values

/// What the names in an expression may mean, besides `pi` and the functions.
struct Scope {
    Variables variables = 0;
    std::vector<std::string> names;
    std::function<Value(const std::string&)> value_of;  ///< called only with one of `names`
};

/// A fault in the text itself. An exception from `Scope::value_of` passes through as it is.
class SyntaxError : public InputError {
public:
    using InputError::InputError;
};

/// Throws SyntaxError, with the column, for bad syntax, an unknown name or shapes that do not fit.
[[nodiscard]] Value parse(std::string_view text, const Scope& scope = {});

/// Whether `name` is spelt as an identifier and is not already a variable, keyword or function.
[[nodiscard]] bool can_name_constant(std::string_view name);

}  // namespace fieldkiln::expr
