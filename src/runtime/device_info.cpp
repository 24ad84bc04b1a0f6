#include <fieldkiln/runtime/device_info.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/quirks.hpp>
#include <fieldkiln/runtime/text.hpp>
#include <tuple>

#include "opencl.hpp"

namespace fieldkiln::runtime {
namespace {

constexpr const char* install_advice =
    "no OpenCL device found. Install a driver (Debian and Ubuntu package names):\n"
    "  any CPU      pocl-opencl-icd\n"
    "  NVIDIA GPU   NVIDIA's driver with its OpenCL part (nvidia-opencl-icd, or libnvidia-compute-NNN on Ubuntu)\n"
    "  AMD GPU      ROCm's OpenCL runtime, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi\n"
    "  Intel GPU    intel-opencl-icd\n"
    "Then check with 'fieldkiln devices'.";

DeviceInfo query(const cl::Platform& platform, const cl::Device& device) {
    const auto type = device.getInfo<CL_DEVICE_TYPE>();
    cl_bool shares_host_memory = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_host_memory);
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    cl_uint nvidia_generation = 0;
    if (extensions.find("cl_nv_compiler_options") != std::string::npos) {
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &nvidia_generation);
    }
    return {
        .name = device.getInfo<CL_DEVICE_NAME>(),
        .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
        .platform = platform.getInfo<CL_PLATFORM_NAME>(),
        .driver = fmt::format("{}; {}; {}", platform.getInfo<CL_PLATFORM_VERSION>(),
                              device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>()),
        .gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
        .shares_host_memory = shares_host_memory != CL_FALSE,
        .fp64 = extensions.find("cl_khr_fp64") != std::string::npos,
        .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
        .max_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
        .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
        .max_group = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                              device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
        .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
        .clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
        .float_lanes = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(),
        .nvidia_generation = nvidia_generation,
        .handle = device(),
    };
}

/// GPUs before CPUs, cards with their own memory before integrated ones, then by arithmetic rate.
auto strength(const DeviceInfo& device) {
    const std::size_t rate = device.compute_units * device.clock_mhz * quirks::lanes_per_compute_unit(device);
    return std::tuple(device.gpu, !device.shares_host_memory, device.gpu ? rate : 0);
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    // A missing driver and a platform without devices come back as errors that leave these lists empty.
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<DeviceInfo> found;
    int gpus = 0;
    int cpus = 0;
    for (const auto& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, &devices);
        for (const auto& device : devices) {
            if (!device.getInfo<CL_DEVICE_AVAILABLE>() || !device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>()) continue;
            DeviceInfo& info = found.emplace_back(query(platform, device));
            info.selector = info.gpu ? fmt::format("gpu:{}", gpus++) : fmt::format("cpu:{}", cpus++);
        }
    }
    return found;
}

DeviceInfo select_device(std::span<const DeviceInfo> devices, std::string_view selector) {
    if (devices.empty()) throw InputError(install_advice);
    const DeviceInfo* best = nullptr;
    std::string present;
    for (const auto& device : devices) {
        const bool matches =
            selector == "auto" || selector == device.selector || selector == (device.gpu ? "gpu" : "cpu");
        if (matches && (best == nullptr || strength(device) > strength(*best))) best = &device;
        present += (present.empty() ? "" : ", ") + describe(device);
    }
    if (best == nullptr) {
        throw InputError(fmt::format("no device matches '{}'; expected auto, cpu, gpu or gpu:N. This machine has {}",
                                     selector, present));
    }
    return *best;
}

DeviceInfo select_device(std::string_view selector) { return select_device(list_devices(), selector); }

std::string describe(const DeviceInfo& device) { return fmt::format("{} ({})", device.selector, device.name); }

void require_precision(const DeviceInfo& device, Precision precision) {
    if (precision == Precision::float64 && !device.fp64) {
        throw InputError(
            fmt::format("{} has no double precision; use --precision single, or another --device", describe(device)));
    }
}

double total_bytes(std::span<const MemoryNeed> needs) {
    double total = 0;
    for (const auto& need : needs) total += need.bytes;
    return total;
}

void require_memory(const DeviceInfo& device, std::span<const MemoryNeed> needs, std::size_t in_use) {
    constexpr const char* advice = "try a smaller case, single precision or another device";
    const double total = total_bytes(needs) + static_cast<double>(in_use);
    if (total > static_cast<double>(device.memory)) {
        throw InputError(fmt::format("the job needs {} of device memory, but {} has {}; {}", format_bytes(total),
                                     describe(device), format_bytes(static_cast<double>(device.memory)), advice));
    }
    for (const auto& need : needs) {
        if (need.bytes > static_cast<double>(device.max_buffer)) {
            throw InputError(fmt::format("buffer '{}' needs {} of memory, but {} allows {} per buffer; {}", need.label,
                                         format_bytes(need.bytes), describe(device),
                                         format_bytes(static_cast<double>(device.max_buffer)), advice));
        }
    }
}

}  // namespace fieldkiln::runtime
