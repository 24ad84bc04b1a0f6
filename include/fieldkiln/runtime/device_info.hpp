// Which devices there are, what each can do, and which one a selector means.
#pragma once

#include <cstddef>
#include <fieldkiln/runtime/precision.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fieldkiln::runtime {

/// Plain data, so a caller may lower a limit or flip `gpu` to run another device's code paths on this one.
struct DeviceInfo {
    std::string selector;  ///< "gpu:0", "cpu:0"
    std::string name;
    std::string vendor;
    std::string platform;
    std::string driver;  ///< platform, device and driver versions
    bool gpu = false;
    bool shares_host_memory = false;
    bool fp64 = false;
    std::size_t memory = 0;  ///< bytes, as are the next two
    std::size_t max_buffer = 0;
    std::size_t local_memory = 0;
    std::size_t max_group = 1;
    std::size_t compute_units = 1;
    std::size_t clock_mhz = 0;
    std::size_t float_lanes = 1;     ///< floats in one vector register
    unsigned nvidia_generation = 0;  ///< major compute capability under NVIDIA's driver, else 0
    void* handle = nullptr;          ///< the cl_device_id
};

/// One buffer that a job is going to allocate. A double, so that an absurd request cannot wrap round.
struct MemoryNeed {
    std::string label;
    double bytes = 0;
};

/// Every usable device of every platform; empty when there is no driver.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

/// `selector` is auto, cpu, gpu, cpu:N or gpu:N. `gpu` is the strongest GPU; `auto` is that, else a CPU.
/// Throws InputError; with no device at all, the message says what to install.
[[nodiscard]] DeviceInfo select_device(std::span<const DeviceInfo> devices, std::string_view selector);
[[nodiscard]] DeviceInfo select_device(std::string_view selector);

/// "gpu:0 (NVIDIA H100 80GB HBM3)"
[[nodiscard]] std::string describe(const DeviceInfo& device);

/// Throws InputError for double precision on a device without it.
void require_precision(const DeviceInfo& device, Precision precision);

/// Throws InputError unless each buffer, and their total on top of `in_use`, fits the device.
void require_memory(const DeviceInfo& device, std::span<const MemoryNeed> needs, std::size_t in_use = 0);

[[nodiscard]] double total_bytes(std::span<const MemoryNeed> needs);

}  // namespace fieldkiln::runtime
