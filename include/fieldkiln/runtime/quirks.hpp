// Everything that depends on a device's vendor, as named facts.
#pragma once

#include <fieldkiln/runtime/device_info.hpp>

namespace fieldkiln::runtime::quirks {

[[nodiscard]] inline bool made_by(const DeviceInfo& device, std::string_view vendor) {
    return device.vendor.find(vendor) != std::string::npos;
}

/// OpenCL promises no accuracy for native_log, native_sin and their kin. NVIDIA's hold about 21 bits.
[[nodiscard]] inline bool has_accurate_native_math(const DeviceInfo& device) { return made_by(device, "NVIDIA"); }

/// Vendors mean very different things by a compute unit: roughly how many work-items one advances per cycle.
[[nodiscard]] inline std::size_t lanes_per_compute_unit(const DeviceInfo& device) {
    if (made_by(device, "NVIDIA") || made_by(device, "Apple")) return 128;
    return made_by(device, "Intel") ? 8 : 64;
}

}  // namespace fieldkiln::runtime::quirks
