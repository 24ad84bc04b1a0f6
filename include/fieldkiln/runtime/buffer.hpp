#pragma once

#include <cstdint>
#include <fieldkiln/runtime/memory.hpp>
#include <type_traits>
#include <vector>

namespace fieldkiln::runtime {

/// A type whose bytes mean the same on host and device.
template <class T>
concept DeviceValue = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::same_as<T, bool>;

/// Owns `size()` values in device memory. Move-only; a range outside the buffer throws. Kernels see an empty one as
/// null.
template <DeviceValue T>
class Buffer {
public:
    /// Throws InputError, naming the label, when the device cannot hold it.
    Buffer(Device& device, std::string label, std::size_t count)
        : memory_(device, std::move(label), count, sizeof(T)), count_(count) {}

    void upload(std::span<const T> values, std::size_t first = 0) {
        memory_.write(first * sizeof(T), std::as_bytes(values));
    }

    /// Waits for the queue.
    void download(std::span<T> values, std::size_t first = 0) const {
        memory_.read(first * sizeof(T), std::as_writable_bytes(values));
    }
    [[nodiscard]] std::vector<T> download() const {
        std::vector<T> values(count_);
        download(values);
        return values;
    }

    void fill(T value) { fill(value, 0, count_); }
    void fill(T value, std::size_t first, std::size_t count) {
        memory_.fill(std::as_bytes(std::span(&value, 1)), first * sizeof(T), count * sizeof(T));
    }

    /// Both buffers belong to one Device.
    void copy_from(const Buffer& source, std::size_t source_first, std::size_t first, std::size_t count) {
        memory_.copy_from(source.memory_, source_first * sizeof(T), first * sizeof(T), count * sizeof(T));
    }

    [[nodiscard]] std::size_t size() const noexcept { return count_; }
    [[nodiscard]] const Memory& memory() const noexcept { return memory_; }

private:
    Memory memory_;
    std::size_t count_;
};

}  // namespace fieldkiln::runtime
