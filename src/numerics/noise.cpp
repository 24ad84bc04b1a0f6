#include <fieldkiln/numerics/noise.hpp>

#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>
#include <fieldkiln/runtime/quirks.hpp>

namespace fieldkiln::numerics {
namespace {

runtime::ProgramSource fill_source(const runtime::DeviceInfo& device, std::size_t lanes) {
    auto source = noise_source(device, lanes);
    source.files.push_back(kernels::noise_fill);
    return source;
}

}  // namespace

NoiseKey::NoiseKey(std::uint64_t seed) {
    const auto low = static_cast<std::uint32_t>(seed);
    const auto high = static_cast<std::uint32_t>(seed >> 32);
    for (std::uint32_t i = 0; i < rounds.size(); ++i) rounds[i] = {low + i * 0x9E3779B9U, high + i * 0xBB67AE85U};
}

runtime::ProgramSource noise_source(const runtime::DeviceInfo& device, std::size_t lanes) {
    return runtime::ProgramSource{{kernels::lanes, kernels::noise}}
        .define("LANES", lanes)
        .define("INLINE_PTX", lanes == 1 && runtime::quirks::takes_inline_ptx(device));
}

template <std::floating_point Real>
GaussianNoise<Real>::GaussianNoise(runtime::Device& device, std::uint64_t seed)
    : key_(seed),
      lanes_(preferred_lanes(device.info())),
      fill_(device.build<Real>(fill_source(device.info(), lanes_)), "fill_gaussian") {}

template <std::floating_point Real>
void GaussianNoise<Real>::fill(runtime::Buffer<Real>& values, std::uint64_t step, std::uint64_t first_id) {
    const std::size_t per_item = 4 * lanes_;
    fill_.for_each(runtime::ceil_div(values.size(), per_item), static_cast<double>(per_item * sizeof(Real)), values,
                   std::uint64_t{values.size()}, key_, step, first_id);
}

template class GaussianNoise<float>;
template class GaussianNoise<double>;

}  // namespace fieldkiln::numerics
