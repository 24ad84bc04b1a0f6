// The OpenCL bindings, kept out of the public headers, and the check applied to every call.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string_view>

namespace fieldkiln::runtime {

[[noreturn]] void throw_opencl_error(cl_int status, std::string_view action, std::string_view subject);

/// Throws DeviceError unless `status` is CL_SUCCESS: "cannot ACTION 'SUBJECT': reason".
inline void check(cl_int status, std::string_view action, std::string_view subject) {
    if (status != CL_SUCCESS) throw_opencl_error(status, action, subject);
}

}  // namespace fieldkiln::runtime
