// Untyped device memory. Code outside the runtime uses Buffer.
#pragma once

#include <cstddef>
#include <fieldkiln/runtime/device.hpp>
#include <memory>
#include <span>
#include <string>

namespace fieldkiln::runtime {

/// Offsets and sizes are in bytes.
class Memory {
public:
    Memory(Device& device, std::string label, std::size_t count, std::size_t value_size);
    ~Memory();
    Memory(Memory&&) noexcept;
    Memory& operator=(Memory&&) noexcept;

    void write(std::size_t offset, std::span<const std::byte> bytes);
    void read(std::size_t offset, std::span<std::byte> bytes) const;
    void fill(std::span<const std::byte> pattern, std::size_t offset, std::size_t size);
    void copy_from(const Memory& source, std::size_t source_offset, std::size_t offset, std::size_t size);

private:
    friend class Readback;
    friend class UntypedKernel;
    struct Handle;
    std::unique_ptr<Handle> handle_;
};

/// Page-locked host memory that the device fills while the host goes on.
class Readback {
public:
    Readback(Device& device, std::size_t capacity);
    ~Readback();
    Readback(Readback&&) noexcept;

    /// Queues a copy of the first `size` bytes of `source`.
    void start(const Memory& source, std::size_t size);

    /// Waits for that copy. The bytes stay valid until the next `start`.
    [[nodiscard]] const void* wait();

private:
    struct Handle;
    std::unique_ptr<Handle> handle_;
};

}  // namespace fieldkiln::runtime
