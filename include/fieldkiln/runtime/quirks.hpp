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

/// NVIDIA's driver reports 48 KiB of local memory, but gives a kernel that declares more what CUDA would: 227 KiB on an
/// H100, and at least 99 KiB on any card of generation 8 or later. That is not promised, so be ready for a refusal.
[[nodiscard]] inline std::size_t usable_local_memory(const DeviceInfo& device) {
    return device.nvidia_generation >= 8 ? std::size_t{device.nvidia_generation == 9 ? 226U : 96U} << 10
                                         : device.local_memory;
}

/// PoCL's `prefetch` does nothing, but its compiler is Clang.
[[nodiscard]] inline bool takes_builtin_prefetch(const DeviceInfo& device) {
    return !device.gpu && device.platform == "Portable Computing Language";
}

/// Vendors mean very different things by a compute unit: roughly how many work-items one advances per cycle.
[[nodiscard]] inline std::size_t lanes_per_compute_unit(const DeviceInfo& device) {
    if (made_by(device, "NVIDIA") || made_by(device, "Apple")) return 128;
    return made_by(device, "Intel") ? 8 : 64;
}

}  // namespace fieldkiln::runtime::quirks
