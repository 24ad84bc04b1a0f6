#pragma once

#include <fieldkiln/numerics/deferred_sums.hpp>

#include "part.hpp"

namespace fieldkiln::maxwell {

/// The integral of (eps E^2 + mu H^2) / 2 over a part.
template <class Real>
class FieldEnergy {
public:
    explicit FieldEnergy(const Part& part);

    /// `receive` gets joules, during a later `record` or `flush`.
    void record(DeviceFields<Real> fields, std::function<void(double)> receive);
    void flush() { sums_.flush(); }

private:
    /// The straight cells, or the curved ones.
    struct Share {
        Share(const Part& part, std::span<const Index> curved_list, const mesh::Quadrature<4>& rule);

        std::uint32_t count;
        runtime::Launch launch;
        Buffer<Real> root;
        Buffer<Real> weights;
        Buffer<Index> cells;
        Buffer<Real> corners;
        Buffer<Real> points;
        runtime::Kernel<InOut<Real>, std::uint64_t, In<Real>, In<Real>, In<Real>, In<Index>, In<Real>, In<Real>,
                        std::uint32_t, std::uint32_t>
            kernel;
    };
    [[nodiscard]] static std::vector<Share> shares_of(const Part& part);

    double scale_;
    std::vector<Share> shares_;
    numerics::DeferredSums<Real> sums_;
};

}  // namespace fieldkiln::maxwell
