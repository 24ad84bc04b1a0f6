#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::llg {

/// Timed runs with the mean recorded at every step, each checked against linear spin-wave theory.
[[nodiscard]] std::vector<driver::Benchmark> thermal_benchmarks(const runtime::DeviceInfo& device);

/// Timed runs with exchange, a field and demag, each checked against the demagnetising factors of the whole box.
[[nodiscard]] std::vector<driver::Benchmark> demag_benchmarks(const runtime::DeviceInfo& device);

}  // namespace fieldkiln::llg
