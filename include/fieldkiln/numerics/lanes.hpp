#pragma once

#include <algorithm>
#include <bit>
#include <fieldkiln/runtime/device_info.hpp>

namespace fieldkiln::numerics {

/// The value of LANES (lanes.cl) that fills one of the device's vector registers with floats.
[[nodiscard]] inline std::size_t preferred_lanes(const runtime::DeviceInfo& device) {
    return device.gpu ? 1 : std::bit_floor(std::clamp<std::size_t>(device.float_lanes, 1, 16));
}

/// The group size for summing `terms` values: a CPU does best with one work-item running through them.
[[nodiscard]] inline std::size_t group_for_sum(const runtime::DeviceInfo& device, std::size_t terms) {
    return device.gpu ? std::min(std::clamp<std::size_t>(std::bit_ceil(terms / 8), 32, 256), device.max_group) : 1;
}

}  // namespace fieldkiln::numerics
