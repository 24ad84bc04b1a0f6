#pragma once

#include <fieldkiln/numerics/deferred_sums.hpp>

namespace fieldkiln::numerics {

/// sum_i weights[i] values[i] over an owned range, compensated, in a fixed order, and read back later.
template <std::floating_point Real>
class WeightedSum {
public:
    /// The range is begin <= i < end; values outside it, such as ghosts, are never read.
    WeightedSum(runtime::Device& device, std::size_t begin, std::size_t end);

    /// Enqueues and returns. `receive` is called during a later `record` or `flush`.
    void record(const runtime::Buffer<Real>& values, const runtime::Buffer<Real>& weights,
                std::function<void(Real)> receive);
    void flush() { sums_.flush(); }

private:
    std::uint64_t begin_;
    std::uint64_t end_;
    std::size_t parts_;
    std::size_t group_;
    runtime::Kernel<runtime::InOut<Real>, std::uint64_t, runtime::In<Real>, runtime::In<Real>, std::uint64_t,
                    std::uint64_t, std::uint64_t>
        first_level_;
    DeferredSums<Real> sums_;
};

}  // namespace fieldkiln::numerics
