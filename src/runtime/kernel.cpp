#include <fieldkiln/runtime/kernel.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/quirks.hpp>

#include "handles.hpp"

namespace fieldkiln::runtime {
namespace {

using Parameter = UntypedKernel::Parameter;

/// Whether a parameter declared as `type` ("real*", "ulong") takes what the host passes. Other typedefs pass.
bool agrees(std::string type, const Parameter& host, Precision precision) {
    using Kind = Parameter::Kind;
    if (type.ends_with('*') != host.buffer) return false;
    if (host.buffer) type.pop_back();
    const std::map<std::string, std::pair<Kind, std::size_t>> scalars = {
        {"real", {Kind::floating, size_of(precision)}},
        {"float", {Kind::floating, 4}},
        {"double", {Kind::floating, 8}},
        {"int", {Kind::integer, 4}},
        {"uint", {Kind::integer, 4}},
        {"long", {Kind::integer, 8}},
        {"ulong", {Kind::integer, 8}},
    };
    const auto declared = scalars.find(type);
    return declared == scalars.end() || declared->second == std::pair(host.kind, host.size);
}

/// Drivers accept an int for a float without a word, so compare the declarations.
void check_signature(const cl::Kernel& kernel, const std::string& name, std::span<const Parameter> signature,
                     Precision precision) {
    const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    if (count != signature.size()) {
        throw Error(
            fmt::format("kernel '{}' has {} parameters, but the host passes {}", name, count, signature.size()));
    }
    for (cl_uint i = 0; i < count; ++i) {
        std::string type;
        // A program loaded from a binary need not know its parameters' types.
        if (kernel.getArgInfo(i, CL_KERNEL_ARG_TYPE_NAME, &type) != CL_SUCCESS || type.empty()) return;
        if (!agrees(type, signature[i], precision)) {
            throw Error(
                fmt::format("parameter {} of kernel '{}' is {}, which the host does not pass", i + 1, name, type));
        }
    }
}

}  // namespace

struct UntypedKernel::Handle {
    Device* device = nullptr;
    std::string name;
    cl::Kernel kernel;
    std::size_t max_group = 1;
    std::size_t profile_index = 0;
};

UntypedKernel::UntypedKernel(const Program& program, const std::string& name, std::span<const Parameter> signature)
    : handle_(std::make_unique<Handle>()) {
    Device& device = *program.device_;
    cl_int status = CL_SUCCESS;
    handle_->device = &device;
    handle_->name = name;
    handle_->kernel = cl::Kernel(program.handle_->program, name.c_str(), &status);
    check(status, "create kernel", name);
    check_signature(handle_->kernel, name, signature, program.handle_->precision);
    const std::size_t registers = program.handle_->max_registers;
    const std::size_t limit = registers > 0
                                  ? quirks::registers_per_group / registers
                                  : handle_->kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle_->device);
    handle_->max_group = std::min(device.info().max_group, limit);
    if (auto& profiler = device.handle_->profiler) handle_->profile_index = profiler->enrol(name);
}

UntypedKernel::~UntypedKernel() = default;
UntypedKernel::UntypedKernel(UntypedKernel&&) noexcept = default;
UntypedKernel& UntypedKernel::operator=(UntypedKernel&&) noexcept = default;

std::size_t UntypedKernel::max_group() const noexcept { return handle_->max_group; }

void UntypedKernel::set(unsigned index, const Memory& memory) {
    check(handle_->kernel.setArg(index, memory.handle_->buffer), "pass a buffer to", handle_->name);
}

void UntypedKernel::set(unsigned index, const void* value, std::size_t size) {
    check(handle_->kernel.setArg(index, size, value), "pass a value to", handle_->name);
}

void UntypedKernel::launch(const Launch& launch) {
    constexpr std::size_t max_items = (std::size_t{1} << 31) - 1;
    constexpr std::size_t launches_per_marker = 256;  // pending launches hold host memory
    if (launch.groups > max_items / launch.group_size) {
        throw Error(fmt::format("cannot launch '{}' with 2^31 work-items or more", handle_->name));
    }
    Device::Handle& device = *handle_->device->handle_;
    cl::Event event;
    check(device.queue.enqueueNDRangeKernel(handle_->kernel, cl::NullRange, launch.groups * launch.group_size,
                                            launch.group_size, nullptr, device.profiler ? &event : nullptr),
          "launch", handle_->name);
    if (device.profiler) device.profiler->record(handle_->profile_index, launch.bytes, std::move(event));
    if (++device.launches_since_marker == launches_per_marker) handle_->device->pace();
}

}  // namespace fieldkiln::runtime
