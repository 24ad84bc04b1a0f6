#pragma once

#include <fieldkiln/runtime/kernel.hpp>
#include <functional>

namespace fieldkiln::numerics {

/// One record is `rows` sums, each left by some kernel as `parts` partial sums. `batch` records are read at a time.
struct SumShape {
    std::size_t rows = 1;
    std::size_t parts = 1;
    std::size_t batch = 1;

    /// The longest useful batch that takes no more than `budget` values of device memory.
    [[nodiscard]] static SumShape within(std::size_t rows, std::size_t parts, std::size_t budget) {
        return {rows, parts, std::clamp<std::size_t>(budget / (rows * (parts + 1)), 1, 256)};
    }
    [[nodiscard]] std::size_t values() const { return batch * rows * (parts + 1); }
};

/// The second level of a two-level sum, and its way back to the host. Records collect on the device; one launch and
/// one read finish a whole batch while the next is computed, so a time loop never waits for a sum.
template <std::floating_point Real>
class DeferredSums {
public:
    using Receiver = std::function<void(std::span<const Real> totals)>;

    DeferredSums(runtime::Device& device, const std::string& label, SumShape shape);

    /// Calls `first_level(partials, offset)`, which queues a kernel that fills partials[offset + row parts + part].
    /// `receive` gets the totals during a later `record` or `flush`, in the order of recording.
    template <class FirstLevel>
    void record(FirstLevel&& first_level, Receiver receive) {
        first_level(partials_, std::uint64_t{filling_.size() * shape_.rows * shape_.parts});
        filling_.push_back(std::move(receive));
        if (filling_.size() == shape_.batch) submit();
    }

    /// Waits for every record and delivers it.
    void flush();

private:
    void submit();
    void deliver();

    SumShape shape_;
    std::size_t group_;
    runtime::Buffer<Real> partials_;
    runtime::Buffer<Real> totals_;
    runtime::Readback readback_;
    runtime::Kernel<runtime::InOut<Real>, runtime::In<Real>, std::uint64_t> second_level_;
    std::vector<Receiver> filling_;
    std::vector<Receiver> in_flight_;
};

}  // namespace fieldkiln::numerics
