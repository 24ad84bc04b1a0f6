// Everything that depends on a device's vendor, as named facts.
#pragma once

#include <fieldkiln/runtime/device_info.hpp>

namespace fieldkiln::runtime::quirks {

[[nodiscard]] inline bool made_by(const DeviceInfo& device, std::string_view vendor) {
    return device.vendor.find(vendor) != std::string::npos;
}

[[nodiscard]] inline bool takes_inline_ptx(const DeviceInfo& device) { return device.nvidia_generation > 0; }

/// The PTX instruction cp.async, which copies from global to local memory without passing through registers.
[[nodiscard]] inline bool has_async_copy(const DeviceInfo& device) { return device.nvidia_generation >= 8; }

/// NVIDIA's compiler spends registers freely unless -cl-nv-maxrregcount stops it. Its driver then reports 256 as the
/// kernel's largest group, as it does for every kernel, although the true limit is `registers_per_group`.
[[nodiscard]] inline bool takes_register_limit(const DeviceInfo& device) { return device.nvidia_generation > 0; }
inline constexpr std::size_t registers_per_group = 65536;

/// Vendors mean very different things by a compute unit: roughly how many work-items one advances per cycle.
[[nodiscard]] inline std::size_t lanes_per_compute_unit(const DeviceInfo& device) {
    if (made_by(device, "NVIDIA") || made_by(device, "Apple")) return 128;
    return made_by(device, "Intel") ? 8 : 64;
}

}  // namespace fieldkiln::runtime::quirks
