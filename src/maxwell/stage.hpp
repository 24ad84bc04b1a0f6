#pragma once

#include <fieldkiln/numerics/fault_record.hpp>

#include "part.hpp"

namespace fieldkiln::maxwell {

/// Mirrors StageScalars in faces.cl.
template <class Real>
struct StageScalars {
    std::uint64_t step;
    Real for_e;
    Real for_h;
};

/// The fused kernel that takes every owned cell as straight and lossless. A buffer of fields holds the owned cells,
/// padding up to a whole group, and then the ghosts.
template <class Real>
class Stage {
public:
    explicit Stage(const Part& part);

    void apply(const Pass<Real>& pass);

    /// The neighbours that other parts own, ascending.
    [[nodiscard]] const std::vector<Index>& ghosts() const noexcept { return ghosts_; }
    [[nodiscard]] std::size_t first_ghost() const noexcept { return slots_; }
    [[nodiscard]] numerics::FaultRecord& fault() noexcept { return fault_; }

private:
    [[nodiscard]] std::vector<std::uint32_t> links(const Part& part) const;
    [[nodiscard]] std::vector<Real> materials(const Part& part) const;

    CellGroups groups_;
    std::size_t slots_;
    double table_bytes_;
    double field_bytes_;
    std::vector<Index> ghosts_;
    Buffer<Real> gradients_;
    Buffer<std::uint32_t> links_;
    Buffer<Real> materials_;
    Buffer<std::uint8_t> face_nodes_;
    numerics::FaultRecord fault_;
    runtime::Kernel<InOut<Real>, In<Real>, In<Real>, In<Real>, In<std::uint32_t>, In<Real>, In<std::uint8_t>,
                    InOut<std::uint32_t>, StageScalars<Real>>
        kernel_;
};

}  // namespace fieldkiln::maxwell
