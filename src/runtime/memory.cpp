#include <fieldkiln/runtime/memory.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>

#include "handles.hpp"

namespace fieldkiln::runtime {

Memory::Handle::Handle(Device& owner, std::string name, std::size_t bytes)
    : device(&owner), label(std::move(name)), size(bytes) {
    if (size == 0) return;
    cl_int status = CL_SUCCESS;
    buffer = cl::Buffer(owner.handle_->context, CL_MEM_READ_WRITE, size, nullptr, &status);
    check(status, "allocate", label);
    device->memory_in_use_ += size;
}

Memory::Handle::~Handle() { device->memory_in_use_ -= size; }

const cl::CommandQueue& Memory::Handle::queue_for(std::size_t offset, std::size_t length) const {
    if (offset > size || length > size - offset) {
        throw Error(
            fmt::format("{} bytes from {} on lie outside buffer '{}' of {} bytes", length, offset, label, size));
    }
    return device->handle_->queue;
}

Memory::Memory(Device& device, std::string label, std::size_t count, std::size_t value_size) {
    const MemoryNeed need{label, static_cast<double>(count) * static_cast<double>(value_size)};
    require_memory(device.info(), {&need, 1}, device.memory_in_use());
    handle_ = std::make_unique<Handle>(device, std::move(label), count * value_size);
}

Memory::~Memory() = default;
Memory::Memory(Memory&&) noexcept = default;
Memory& Memory::operator=(Memory&&) noexcept = default;

void Memory::write(std::size_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    const auto& queue = handle_->queue_for(offset, bytes.size());
    check(queue.enqueueWriteBuffer(handle_->buffer, CL_TRUE, offset, bytes.size(), bytes.data()), "write",
          handle_->label);
}

void Memory::read(std::size_t offset, std::span<std::byte> bytes) const {
    if (bytes.empty()) return;
    const auto& queue = handle_->queue_for(offset, bytes.size());
    check(queue.enqueueReadBuffer(handle_->buffer, CL_TRUE, offset, bytes.size(), bytes.data()), "read",
          handle_->label);
}

void Memory::fill(std::span<const std::byte> pattern, std::size_t offset, std::size_t size) {
    if (size == 0) return;
    // NVIDIA's fill faults on buffers of several GiB, so the driver fills only the start and copies do the rest.
    const std::size_t piece = std::min(size, (std::size_t{1} << 28) / pattern.size() * pattern.size());
    check(clEnqueueFillBuffer(handle_->queue_for(offset, size)(), handle_->buffer(), pattern.data(), pattern.size(),
                              offset, piece, 0, nullptr, nullptr),
          "fill", handle_->label);
    for (std::size_t done = piece; done < size; done += piece)
        copy_from(*this, offset, offset + done, std::min(piece, size - done));
}

void Memory::copy_from(const Memory& source, std::size_t source_offset, std::size_t offset, std::size_t size) {
    if (size == 0) return;
    const auto& queue = handle_->queue_for(offset, size);
    if (&source.handle_->queue_for(source_offset, size) != &queue) {
        throw Error(fmt::format("'{}' and '{}' are on different devices", source.handle_->label, handle_->label));
    }
    check(queue.enqueueCopyBuffer(source.handle_->buffer, handle_->buffer, source_offset, offset, size), "copy into",
          handle_->label);
}

struct Readback::Handle {
    cl::CommandQueue queue;
    cl::Buffer pinned;
    std::size_t capacity = 0;
    void* host = nullptr;
    cl::Event copied;
};

Readback::Readback(Device& device, std::size_t capacity) : handle_(std::make_unique<Handle>()) {
    cl_int status = CL_SUCCESS;
    handle_->queue = device.handle_->queue;
    handle_->capacity = capacity;
    handle_->pinned = cl::Buffer(device.handle_->context, CL_MEM_ALLOC_HOST_PTR, capacity, nullptr, &status);
    check(status, "allocate", "read-back memory");
    handle_->host = handle_->queue.enqueueMapBuffer(handle_->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, capacity,
                                                    nullptr, nullptr, &status);
    check(status, "map", "read-back memory");
}

Readback::~Readback() {
    if (!handle_) return;
    handle_->queue.enqueueUnmapMemObject(handle_->pinned, handle_->host);
    handle_->queue.finish();
}

Readback::Readback(Readback&&) noexcept = default;

void Readback::start(const Memory& source, std::size_t size) {
    const Memory::Handle& memory = *source.handle_;
    if (size > handle_->capacity) throw Error(fmt::format("'{}' does not fit its read-back memory", memory.label));
    const auto& queue = memory.queue_for(0, size);
    check(queue.enqueueReadBuffer(memory.buffer, CL_FALSE, 0, size, handle_->host, nullptr, &handle_->copied), "read",
          memory.label);
    check(queue.flush(), "read", memory.label);
}

const void* Readback::wait() {
    check(handle_->copied.wait(), "wait for", "read-back memory");
    return handle_->host;
}

}  // namespace fieldkiln::runtime
