#pragma once

#include <cstdlib>
#include <fieldkiln/runtime/device.hpp>

namespace fieldkiln::test {

/// The device that FIELDKILN_TEST_DEVICE selects; by default the best one.
inline runtime::DeviceInfo device_info() {
    const char* selector = std::getenv("FIELDKILN_TEST_DEVICE");
    return runtime::select_device(selector == nullptr ? "auto" : selector);
}

// The devices below are never destroyed: some drivers are gone before static destructors run.

inline runtime::Device& device() {
    static auto* const instance = new runtime::Device(device_info());
    return *instance;
}

/// The same hardware, described so that kernels take their GPU or their CPU form.
inline runtime::Device& device_as(bool gpu) {
    const auto describe = [](bool as_gpu) {
        runtime::DeviceInfo info = device_info();
        info.gpu = as_gpu;
        info.float_lanes = std::max<std::size_t>(info.float_lanes, 4);
        return info;
    };
    static auto* const gpu_form = new runtime::Device(describe(true));
    static auto* const cpu_form = new runtime::Device(describe(false));
    return gpu ? *gpu_form : *cpu_form;
}

}  // namespace fieldkiln::test
