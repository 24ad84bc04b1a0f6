#pragma once

#include <array>
#include <fieldkiln/runtime/kernel.hpp>

namespace fieldkiln::numerics {

/// Philox's ten round keys for a seed: the kernel argument that noise.cl takes.
struct NoiseKey {
    explicit NoiseKey(std::uint64_t seed);
    std::array<std::array<std::uint32_t, 2>, 10> rounds{};
};

/// The start of a program that calls `gaussian_noise` (noise.cl) on `lanes` ids at a time.
[[nodiscard]] runtime::ProgramSource noise_source(const runtime::DeviceInfo& device, std::size_t lanes);

/// Standard normal deviates that are a pure function of (seed, step, id), four to an id.
template <std::floating_point Real>
class GaussianNoise {
public:
    GaussianNoise(runtime::Device& device, std::uint64_t seed);

    /// values[4 i + c] becomes deviate c of id `first_id` + i. Enqueues and returns.
    void fill(runtime::Buffer<Real>& values, std::uint64_t step, std::uint64_t first_id = 0);

private:
    NoiseKey key_;
    std::size_t lanes_;
    runtime::Kernel<runtime::InOut<Real>, std::uint64_t, NoiseKey, std::uint64_t, std::uint64_t, std::uint64_t,
                    std::uint64_t>
        fill_;
};

}  // namespace fieldkiln::numerics
