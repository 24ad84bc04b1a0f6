#pragma once

#include <fieldkiln/llg/device_magnet.hpp>

namespace fieldkiln::llg {

/// Means of m over each cross-section of x, y or z, reduced on the device and read back later.
template <std::floating_point Real>
class Profiles {
public:
    /// Gets [system][position], over the positions in the slab. A cross-section with no magnet has m = 0.
    using Receiver = std::function<void(std::span<const Vector>)>;

    /// With `magnet`, which must outlive this, the means are weighted by its Ms.
    Profiles(runtime::Device& device, const Grid& grid, const Layout& layout, std::size_t axis,
             const DeviceMagnet<Real>* magnet = nullptr);

    /// `receive` is called during a later `record` or `flush`.
    void record(const Magnetisation<Real>& m, Receiver receive);
    void flush() { sums_.flush(); }

private:
    const DeviceMagnet<Real>* magnet_;
    std::size_t values_;
    std::vector<double> section_weights_;
    runtime::Buffer<Real> none_;
    numerics::SumShape shape_;
    std::size_t group_;
    runtime::Kernel<runtime::InOut<Real>, std::uint64_t, runtime::In<Real>, runtime::In<Real>, runtime::In<Real>,
                    runtime::In<Real>>
        kernel_;
    numerics::DeferredSums<Real> sums_;
};

/// The device memory that Profiles allocates.
[[nodiscard]] runtime::MemoryNeed profile_memory(const Layout& layout, std::size_t axis, runtime::Precision precision);

}  // namespace fieldkiln::llg
