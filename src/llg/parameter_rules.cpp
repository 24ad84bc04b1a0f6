#include "parameter_rules.hpp"

#include <algorithm>

namespace fieldkiln::llg {

using namespace param;

namespace {

bool normalise(std::span<double> v) {
    const double size = length({v[0], v[1], v[2]});
    for (double& component : v.first(3)) component /= size;
    return size > 0;
}

}  // namespace

std::optional<Vector> perpendicular(const Vector& first, const Vector& second) {
    if (std::abs(dot(first, second)) > 1e-3) return std::nullopt;
    const Vector exact = cross(cross(first, second), first);
    return scaled(exact, 1 / length(exact));
}

const char* apply_rules(Parameter parameter, std::span<double> values) {
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return "is not finite";
    switch (parameter) {
        case saturation:
        case stiffness:
        case alpha:
        case lattice_constant:
        case temperature_scale:
        case slonczewski_thickness:
        case spin_orbit_thickness: return values[0] < 0 ? "must not be negative" : nullptr;
        case slonczewski_lambda: return values[0] > 0 ? nullptr : "must be positive";
        case easy_direction:
        case slonczewski_direction:
        case spin_orbit_direction: return normalise(values) ? nullptr : "a direction cannot be zero";
        case crystal_axes: {
            if (!normalise(values) || !normalise(values.subspan(3))) return "a direction cannot be zero";
            const Vector first{values[0], values[1], values[2]};
            const auto second = perpendicular(first, {values[3], values[4], values[5]});
            if (!second) return "the two directions must be at right angles";
            std::ranges::copy(cross(first, *second), std::ranges::copy(*second, values.begin() + 3).out);
            return nullptr;
        }
        default: return nullptr;
    }
}

}  // namespace fieldkiln::llg
