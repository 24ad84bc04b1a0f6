#pragma once

#include <fieldkiln/runtime/device_info.hpp>

namespace fieldkiln::runtime {

/// Bytes read plus bytes written per second by a plain copy that is too large for the caches. Takes under a second.
[[nodiscard]] double measure_copy_rate(const DeviceInfo& info);

}  // namespace fieldkiln::runtime
