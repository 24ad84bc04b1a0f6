#include "profiler.hpp"

#include <algorithm>

namespace fieldkiln::runtime {

std::size_t Profiler::enrol(const std::string& name) {
    auto& kernels = profile_.kernels;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(kernels, name, &Profile::Kernel::name) - kernels.begin());
    if (index == kernels.size()) kernels.push_back({name});
    return index;
}

void Profiler::record(std::size_t kernel, double bytes, cl::Event event) {
    constexpr std::size_t max_pending = 1024;  // above the queue's depth, so that folding does not stall it
    pending_.push_back({kernel, bytes, std::move(event)});
    if (pending_.size() > max_pending) fold_oldest();
}

const Profile& Profiler::collect() {
    while (!pending_.empty()) fold_oldest();
    return profile_;
}

void Profiler::fold_oldest() {
    const Pending launch = std::move(pending_.front());
    pending_.pop_front();
    Profile::Kernel& totals = profile_.kernels[launch.kernel];
    check(launch.event.wait(), "wait for kernel", totals.name);
    const cl_ulong start = launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const double seconds =
        1e-9 * static_cast<double>(launch.event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - start);
    if (!origin_) origin_ = start;
    totals.calls += 1;
    totals.seconds += seconds;
    totals.bytes += launch.bytes;
    if (profile_.timeline.size() < Profile::max_spans) {
        profile_.timeline.push_back({launch.kernel, 1e-9 * static_cast<double>(start - *origin_), seconds});
    }
}

}  // namespace fieldkiln::runtime
