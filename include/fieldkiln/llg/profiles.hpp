#pragma once

#include <fieldkiln/llg/solver.hpp>

namespace fieldkiln::llg {

/// Means of m over each cross-section of x, y or z, reduced on the device and read back later.
template <std::floating_point Real>
class Profiles {
public:
    /// Gets [system][position], over the positions in the solver's slab.
    using Receiver = std::function<void(std::span<const Vector>)>;

    /// `solver` must outlive this.
    Profiles(runtime::Device& device, const Solver<Real>& solver, std::size_t axis);

    /// Takes the profile of the solver's present state. `receive` is called during a later `record` or `flush`.
    void record(Receiver receive);
    void flush() { sums_.flush(); }

private:
    const Solver<Real>* solver_;
    double section_weight_;
    numerics::SumShape shape_;
    std::size_t group_;
    runtime::Kernel<runtime::InOut<Real>, std::uint64_t, runtime::In<Real>, runtime::In<Real>, runtime::In<Real>>
        kernel_;
    numerics::DeferredSums<Real> sums_;
};

/// The device memory that Profiles allocates.
[[nodiscard]] runtime::MemoryNeed profile_memory(const Layout& layout, std::size_t axis, runtime::Precision precision);

}  // namespace fieldkiln::llg
