#pragma once

#include <fieldkiln/llg/magnet.hpp>
#include <optional>

namespace fieldkiln::llg {

/// Checks one cell's values of a parameter, and makes directions exact. Returns what is wrong with them, or null.
[[nodiscard]] const char* apply_rules(Parameter parameter, std::span<double> values);

/// `second`, made exactly perpendicular to `first` if it is so to the digits that people type. Both are unit vectors.
[[nodiscard]] std::optional<Vector> perpendicular(const Vector& first, const Vector& second);

}  // namespace fieldkiln::llg
