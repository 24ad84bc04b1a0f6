#pragma once

#include <fieldkiln/maxwell/monitors.hpp>

#include "traces.hpp"

namespace fieldkiln::maxwell {

[[nodiscard]] double transform_bytes(int order, const Watch::Transform& transform, runtime::Precision precision);

/// Fourier transforms of the coefficients of a surface's tangential fields. Samples gather in a short history, so that
/// the many sums are read and written only once for all of it.
template <std::floating_point Real>
class SurfaceTransform {
public:
    SurfaceTransform(runtime::Device& device, const runtime::Program& program, const Coupling& coupling,
                     CellRange owned, const Watch::Transform& transform);

    /// Queues the addition of weight exp(i w t) times the fields. `earlier` samples have been added before.
    void add(const runtime::Buffer<Real>& fields, std::uint64_t earlier, double t, double weight);

    /// After `samples` have been added, of fields with this unit.
    [[nodiscard]] std::vector<SurfaceSpectrum::Sample> at(std::size_t frequency, std::uint64_t samples,
                                                          double unit) const;

    void save(io::Checkpoint& checkpoint, const std::string& prefix) const;
    void restore(const io::Checkpoint& checkpoint, const std::string& prefix);

private:
    /// [trace][E along each tangent, Z0 H along each]
    [[nodiscard]] std::vector<Complex> coefficients(std::size_t frequency, std::uint64_t samples) const;

    using Count = std::uint64_t;
    using Values = runtime::In<Real>;
    using Results = runtime::InOut<Real>;

    const Coupling& coupling_;
    Traces traces_;
    double ticks_per_second_;
    runtime::Buffer<Count> places_;
    runtime::Buffer<Real> frames_;
    runtime::Buffer<Count> rates_;
    runtime::Buffer<Real> history_;
    runtime::Buffer<Real> phases_;
    runtime::Buffer<Real> sums_;
    runtime::Kernel<Results, Results, std::uint32_t, Values, runtime::In<Count>, Values, std::uint32_t, Count,
                    runtime::In<Count>, Count, Count, Real, Count, Count>
        keep_;
    runtime::Kernel<Results, Values, Values, Count, Count, Count> transform_;
};

}  // namespace fieldkiln::maxwell
