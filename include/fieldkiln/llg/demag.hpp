#pragma once

#include <fieldkiln/llg/demag_plan.hpp>
#include <fieldkiln/runtime/kernel.hpp>
#include <optional>

namespace fieldkiln::llg {

/// The demagnetising field H = -N * M, by a convolution in three passes for a film and five otherwise.
///
/// Arrays are [component][plane][system][row][column], as in a joined Magnetisation.
template <std::floating_point Real>
class Demag {
public:
    /// `saturation` is Ms if that is the same in every cell.
    Demag(runtime::Device& device, DemagPlan plan, std::optional<double> saturation);

    /// With the best plan that the device accepts. `trial` applies each candidate once.
    [[nodiscard]] static Demag make(runtime::Device& device, const Grid& grid, std::size_t systems,
                                    std::optional<double> saturation, const std::function<void(Demag&)>& trial);

    /// Enqueues and returns. Where Ms varies, `saturation` starts with its values, [plane][row][column].
    void apply(runtime::Buffer<Real>& h, const runtime::Buffer<Real>& m, const runtime::Buffer<Real>& saturation);

    /// The least traffic of one `apply`.
    [[nodiscard]] double bytes() const;

private:
    using In = runtime::In<Real>;
    using Out = runtime::InOut<Real>;
    using Count = std::uint32_t;

    struct Rows {
        runtime::Kernel<Out, In, In, In, Out, Count, Count> forward;
        runtime::Kernel<Out, In, In, Out, Count, Count> inverse;
        runtime::Buffer<Real> twiddles;
    };
    struct Columns {
        runtime::Kernel<Out, Out, In, Out, Count, Count, Count> forward;
        runtime::Kernel<Out, Out, In, Out, Count, Count, Count> inverse;
        runtime::Buffer<Real> twiddles;
    };
    struct Product {
        runtime::Kernel<Out, In, In, Out, Count, Count, Count> kernel;
        runtime::Buffer<Real> twiddles;
    };

    Rows build_rows(runtime::Device& device, bool saturation_varies) const;
    std::optional<Columns> build_columns(runtime::Device& device) const;
    Product build_product(runtime::Device& device) const;
    void convolve_tiles(std::size_t first, std::size_t count);

    DemagPlan plan_;
    Rows rows_;
    std::optional<Columns> columns_;
    Product product_;
    runtime::Buffer<Real> spectrum_;
    runtime::Buffer<Real> work_;
    runtime::Buffer<Real> tensor_;
    runtime::Buffer<Real> spare_;
};

}  // namespace fieldkiln::llg
