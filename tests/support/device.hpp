#pragma once

#include <cstdlib>
#include <fieldkiln/runtime/device.hpp>

namespace fieldkiln::test {

/// The device that FIELDKILN_TEST_DEVICE selects; by default the best one.
inline runtime::DeviceInfo device_info() {
    const char* selector = std::getenv("FIELDKILN_TEST_DEVICE");
    return runtime::select_device(selector == nullptr ? "auto" : selector);
}

inline runtime::Device& device() {
    static runtime::Device instance(device_info());
    return instance;
}

/// The same hardware, described so that kernels take their GPU or their CPU form.
inline runtime::Device& device_as(bool gpu) {
    const auto describe = [](bool as_gpu) {
        runtime::DeviceInfo info = device_info();
        info.gpu = as_gpu;
        info.float_lanes = std::max<std::size_t>(info.float_lanes, 4);
        return info;
    };
    static runtime::Device as_gpu(describe(true));
    static runtime::Device as_cpu(describe(false));
    return gpu ? as_gpu : as_cpu;
}

}  // namespace fieldkiln::test
