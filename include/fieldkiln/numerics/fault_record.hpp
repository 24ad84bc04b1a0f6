#pragma once

#include <fieldkiln/runtime/buffer.hpp>
#include <optional>

namespace fieldkiln::numerics {

/// Where a kernel first produced a non-finite value, as told to `report_fault` (fault.cl).
class FaultRecord {
public:
    struct Fault {
        std::uint64_t step;
        std::uint32_t id_low;
        std::uint32_t id_high;
    };

    explicit FaultRecord(runtime::Device& device) : words_(device, "fault record", 5) { clear(); }

    void clear() { words_.fill(0); }
    [[nodiscard]] runtime::Buffer<std::uint32_t>& buffer() noexcept { return words_; }

    /// Waits for the queue.
    [[nodiscard]] std::optional<Fault> read() const {
        const auto words = words_.download();
        if (words[0] == 0) return std::nullopt;
        return Fault{words[1] | std::uint64_t{words[2]} << 32, words[3], words[4]};
    }

private:
    runtime::Buffer<std::uint32_t> words_;
};

}  // namespace fieldkiln::numerics
