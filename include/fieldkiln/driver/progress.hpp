#pragma once

#include <cstdint>
#include <fieldkiln/runtime/device.hpp>
#include <fieldkiln/runtime/stopwatch.hpp>
#include <functional>

namespace fieldkiln::driver {

struct Progress {
    double fraction = 0;
    double time = 0;  ///< simulated
    std::uint64_t steps = 0;
    double rate = 0;  ///< of `work_unit` a second
    std::string work_unit;
    double seconds_left = 0;
    std::string activity;  ///< if not empty, the work before t = 0, to show in place of the time
};

using ProgressListener = std::function<void(const Progress&)>;

/// Keeps a time loop about a tenth of a second ahead of the device, whatever a step costs, so that progress is true
/// and a request to stop is met promptly.
class Pacer {
public:
    /// `fraction` is how much of the run was done before this loop.
    Pacer(runtime::Device& device, std::string work_unit, double fraction = 0);

    /// Call once a step. True about twenty times a second, when the loop should look up from its work.
    [[nodiscard]] bool tick();

    /// `work` has been done since this was made.
    [[nodiscard]] Progress progress(double fraction, double time, std::uint64_t steps, double work) const;

private:
    runtime::Device* device_;
    std::string work_unit_;
    double first_fraction_;
    runtime::Stopwatch since_start_;
    runtime::Stopwatch since_tick_;
    std::uint64_t steps_ = 0;
    std::uint64_t batch_ = 1;
    std::uint64_t in_batch_ = 0;
};

}  // namespace fieldkiln::driver
