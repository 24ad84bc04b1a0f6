// The OpenCL objects behind the public classes.
#pragma once

#include <fieldkiln/runtime/memory.hpp>

#include "opencl.hpp"
#include "profiler.hpp"

namespace fieldkiln::runtime {

struct Device::Handle {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::Event marker;  ///< set by the last `pace`
    std::size_t launches_since_marker = 0;
    std::optional<Profiler> profiler;
};

struct Program::Handle {
    cl::Program program;
    Precision precision;
    std::size_t max_registers;  ///< 0 unless the compiler was held to it
};

/// Counts itself in the device's memory in use.
struct Memory::Handle {
    Handle(Device& owner, std::string name, std::size_t bytes);
    ~Handle();
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    /// The device's queue, once the range is known to lie inside this buffer.
    [[nodiscard]] const cl::CommandQueue& queue_for(std::size_t offset, std::size_t length) const;

    Device* device;
    std::string label;
    std::size_t size;
    cl::Buffer buffer;
};

}  // namespace fieldkiln::runtime
