#pragma once

#include <fieldkiln/llg/cells.hpp>
#include <fieldkiln/llg/magnetisation.hpp>
#include <fieldkiln/numerics/deferred_sums.hpp>

namespace fieldkiln::llg {

/// How many times m wraps the sphere over a plane of x and y, as the mean over the layers that hold any magnet.
template <std::floating_point Real>
class TopologicalCharge {
public:
    /// Gets one charge per system.
    using Receiver = std::function<void(std::span<const double>)>;

    TopologicalCharge(runtime::Device& device, const Cells& cells, const Layout& layout);

    /// `receive` is called during a later `record` or `flush`.
    void record(const Magnetisation<Real>& m, Receiver receive);
    void flush() { sums_.flush(); }

private:
    double per_solid_angle_;
    std::size_t values_;
    numerics::SumShape shape_;
    std::size_t group_;
    runtime::Kernel<runtime::InOut<Real>, std::uint64_t, runtime::In<Real>, runtime::In<Real>, runtime::In<Real>>
        kernel_;
    numerics::DeferredSums<Real> sums_;
};

}  // namespace fieldkiln::llg
