#include "opencl.hpp"

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::runtime {
namespace {

std::string_view explain(cl_int status) {
    switch (status) {
        case CL_DEVICE_NOT_AVAILABLE: return "the device is busy or switched off";
        case CL_MEM_OBJECT_ALLOCATION_FAILURE:
            return "the device is out of memory; stop other programs that use it, or run a smaller case";
        case CL_OUT_OF_RESOURCES:
            return "the device ran out of resources, or its driver reset it after a long-running kernel";
        case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
        case CL_INVALID_KERNEL_NAME: return "the program has no kernel of that name";
        case CL_INVALID_ARG_SIZE: return "an argument has the wrong size";
        case CL_INVALID_WORK_GROUP_SIZE: return "the device refuses the group size";
        default: return "the driver reports a failure";
    }
}

}  // namespace

void throw_opencl_error(cl_int status, std::string_view action, std::string_view subject) {
    throw DeviceError(fmt::format("cannot {} '{}': {} (OpenCL error {})", action, subject, explain(status), status));
}

}  // namespace fieldkiln::runtime
