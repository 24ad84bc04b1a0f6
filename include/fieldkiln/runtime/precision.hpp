#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>

namespace fieldkiln::runtime {

enum class Precision { float32, float64 };

template <std::floating_point Real>
inline constexpr Precision precision_of = std::same_as<Real, float> ? Precision::float32 : Precision::float64;

[[nodiscard]] constexpr std::string_view name_of(Precision precision) {
    return precision == Precision::float32 ? "single" : "double";
}

/// `name` has been checked to be "single" or "double".
[[nodiscard]] constexpr Precision precision_named(std::string_view name) {
    return name == name_of(Precision::float32) ? Precision::float32 : Precision::float64;
}

[[nodiscard]] constexpr std::size_t size_of(Precision precision) {
    return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

/// Turns the run-time choice into a type: calls `function(float{})` or `function(double{})`.
template <class Function>
decltype(auto) with_precision(Precision precision, Function&& function) {
    return precision == Precision::float32 ? function(float{}) : function(double{});
}

}  // namespace fieldkiln::runtime
