#include <fieldkiln/llg/topological_charge.hpp>

#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>

#include "grid_source.hpp"

namespace fieldkiln::llg {
namespace {

constexpr std::size_t cells_per_part = 4096;

runtime::ProgramSource charge_source(const Grid& grid, const Layout& layout, std::size_t group, std::size_t parts) {
    runtime::ProgramSource source{{numerics::kernels::lanes, numerics::kernels::sums}};
    add_grid(source, grid, layout);
    source.files.push_back(kernels::charge);
    return source.define("GROUP", group)
        .define("PARTS", parts)
        .define("X_AXIS", layout.storage_axis(0))
        .define("Y_AXIS", layout.storage_axis(1))
        .define("X_PERIODIC", grid.periodic[0])
        .define("Y_PERIODIC", grid.periodic[1]);
}

}  // namespace

template <std::floating_point Real>
TopologicalCharge<Real>::TopologicalCharge(runtime::Device& device, const Cells& cells, const Layout& layout)
    : per_solid_angle_(1 / (4 * std::numbers::pi * static_cast<double>(cells.layers()))),
      values_(3 * layout.owned_values()),
      shape_(numerics::SumShape::within(layout.systems, runtime::ceil_div(cells.grid().count(), cells_per_part), 512)),
      group_(numerics::group_for_sum(device.info(), cells.grid().count() / shape_.parts)),
      kernel_(device.build<Real>(charge_source(cells.grid(), layout, group_, shape_.parts)), "llg_charge"),
      sums_(device, "charges", shape_) {}

template <std::floating_point Real>
void TopologicalCharge<Real>::record(const Magnetisation<Real>& m, Receiver receive) {
    const runtime::Launch range{shape_.rows * shape_.parts, group_, static_cast<double>(values_ * sizeof(Real))};
    sums_.record([&](runtime::Buffer<Real>& partials,
                     std::uint64_t offset) { kernel_(range, partials, offset, m[0], m[1], m[2]); },
                 [scale = per_solid_angle_, receive = std::move(receive)](std::span<const Real> sums) {
                     std::vector<double> charges(sums.begin(), sums.end());
                     for (double& charge : charges) charge *= scale;
                     receive(charges);
                 });
}

template class TopologicalCharge<float>;
template class TopologicalCharge<double>;

}  // namespace fieldkiln::llg
