#include <fieldkiln/driver/progress.hpp>

namespace fieldkiln::driver {

Pacer::Pacer(runtime::Device& device, std::string work_unit, double fraction)
    : device_(&device), work_unit_(std::move(work_unit)), first_fraction_(fraction) {}

bool Pacer::tick() {
    constexpr double interval = 0.05;
    ++steps_;
    if (++in_batch_ < batch_) return false;
    device_->pace();
    const double seconds = since_tick_.seconds();
    // The first ticks come before the device can push back, so they say nothing of its speed.
    if (seconds < interval / 2 && steps_ > 2) batch_ += (batch_ + 1) / 2;
    if (seconds > interval * 2) batch_ = (batch_ + 1) / 2;
    since_tick_ = {};
    in_batch_ = 0;
    return true;
}

Progress Pacer::progress(double fraction, double time, std::uint64_t steps, double work) const {
    const double seconds = since_start_.seconds();
    const double done = fraction - first_fraction_;
    return {fraction, time, steps, work / seconds, work_unit_, done > 0 ? seconds * (1 - fraction) / done : 0};
}

}  // namespace fieldkiln::driver
