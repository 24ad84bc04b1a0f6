#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::driver {

/// Runs the modules' benchmarks, passing each one's record to `on_result` as it ends, and returns them all.
/// One that the device cannot run is marked `skipped`; a wrong answer throws Error.
[[nodiscard]] Json run_benchmarks(const Modules& modules, const runtime::DeviceInfo& info,
                                  const std::function<void(const Json&)>& on_result);

/// The median of five rounds of about 0.3 s. `take_steps` takes so many and waits for them.
[[nodiscard]] double seconds_per_step(const std::function<void(std::size_t steps)>& take_steps);

}  // namespace fieldkiln::driver
