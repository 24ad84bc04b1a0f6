#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::maxwell {

inline constexpr const char* stage_unit = "DOF-stages";

/// A standing wave in a metal cube of irregular cells, at each order and precision.
[[nodiscard]] std::vector<driver::Benchmark> benchmarks(const runtime::DeviceInfo& device);

}  // namespace fieldkiln::maxwell
