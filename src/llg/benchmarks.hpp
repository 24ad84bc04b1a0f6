#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::llg {

/// Timed runs with the mean recorded at every step, each checked against linear spin-wave theory.
[[nodiscard]] std::vector<driver::Benchmark> benchmarks(const runtime::DeviceInfo& device);

}  // namespace fieldkiln::llg
