#include <fieldkiln/runtime/device.hpp>

#include <fieldkiln/runtime/stopwatch.hpp>
#include <utility>

#include "handles.hpp"

namespace fieldkiln::runtime {

Device::Device(DeviceInfo info, DeviceOptions options)
    : info_(std::move(info)), options_(std::move(options)), handle_(std::make_unique<Handle>()) {
    cl_int status = CL_SUCCESS;
    handle_->device = cl::Device(static_cast<cl_device_id>(info_.handle), true);
    handle_->context = cl::Context(handle_->device, nullptr, nullptr, nullptr, &status);
    check(status, "open device", info_.name);
    const cl_command_queue_properties properties = options_.profile ? CL_QUEUE_PROFILING_ENABLE : 0;
    handle_->queue = cl::CommandQueue(handle_->context, handle_->device, properties, &status);
    check(status, "open a queue on", info_.name);
    if (options_.profile) handle_->profiler.emplace();
}

Device::~Device() { handle_->queue.finish(); }

void Device::warm_up(const std::function<void()>& launches) {
    finish();
    const Stopwatch watch;
    std::optional<Profiler> profiler = std::exchange(handle_->profiler, {});
    try {
        launches();
        finish();
    } catch (...) {
        handle_->profiler = std::move(profiler);
        throw;
    }
    handle_->profiler = std::move(profiler);
    build_seconds_ += watch.seconds();
}

void Device::finish() { check(handle_->queue.finish(), "finish the work on", info_.name); }

void Device::pace() {
    const cl::Event previous = std::move(handle_->marker);
    handle_->launches_since_marker = 0;
    check(handle_->queue.enqueueMarkerWithWaitList(nullptr, &handle_->marker), "queue a marker on", info_.name);
    check(handle_->queue.flush(), "submit work to", info_.name);
    if (previous() != nullptr) check(previous.wait(), "wait for", info_.name);
}

const Profile& Device::profile() {
    static const Profile none;
    return handle_->profiler ? handle_->profiler->collect() : none;
}

}  // namespace fieldkiln::runtime
