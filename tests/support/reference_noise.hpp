#pragma once

#include <Random123/philox.h>

#include <array>
#include <cmath>
#include <numbers>

namespace fieldkiln::test {

/// The four deviates of one id, from the Random123 library and the host's own logarithm and sine.
inline std::array<double, 4> reference_noise(std::uint64_t seed, std::uint64_t step, std::uint64_t id) {
    const auto low = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
    const auto words =
        r123::Philox4x32{}({{low(id), low(id >> 32), low(step), low(step >> 32)}}, {{low(seed), low(seed >> 32)}});
    std::array<double, 4> normals{};
    for (std::size_t i = 0; i < 4; i += 2) {
        const auto uniform = static_cast<float>(words[i] >> 1) * 0x1p-31F + 0x1p-32F;
        const double radius = std::sqrt(-2 * std::log(double{uniform}));
        const double angle = std::numbers::pi * 0x1p-31 * static_cast<std::int32_t>(words[i + 1]);
        normals[i] = radius * std::cos(angle);
        normals[i + 1] = radius * std::sin(angle);
    }
    return normals;
}

}  // namespace fieldkiln::test
