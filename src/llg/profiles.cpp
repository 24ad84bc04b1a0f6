#include <fieldkiln/llg/profiles.hpp>

#include <algorithm>
#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>

#include "grid_source.hpp"

namespace fieldkiln::llg {
namespace {

numerics::SumShape profile_shape(const Layout& layout, std::size_t axis) {
    constexpr std::size_t cells_per_part = 8192;
    const std::size_t sections = layout.systems * layout.owned[layout.storage_axis(axis)];
    return numerics::SumShape::within(3 * sections, runtime::ceil_div(layout.owned_values() / sections, cells_per_part),
                                      layout.owned_values() / 8);
}

runtime::ProgramSource profile_source(const Grid& grid, const Layout& layout, std::size_t axis, std::size_t group,
                                      bool weighted) {
    runtime::ProgramSource source{{numerics::kernels::lanes, numerics::kernels::sums}};
    add_grid(source, grid, layout);
    source.files.push_back(kernels::profile);
    return source.define("AXIS", layout.storage_axis(axis))
        .define("GROUP", group)
        .define("WEIGHTED", weighted)
        .define("PARTS", profile_shape(layout, axis).parts);
}

std::vector<double> section_weights(const Grid& grid, const Layout& layout, std::size_t axis, const Cells* cells) {
    std::vector<double> weights(layout.owned[layout.storage_axis(axis)],
                                cells == nullptr ? grid.weight() / grid.weight(axis) : 0);
    const std::size_t stride = axis == 0 ? 1 : axis == 1 ? grid.cells[0] : grid.cells[0] * grid.cells[1];
    for (std::size_t cell = 0; cells != nullptr && cell < grid.count(); ++cell)
        weights[cell / stride % weights.size()] += cells->weight(cell);
    return weights;
}

}  // namespace

runtime::MemoryNeed profile_memory(const Layout& layout, std::size_t axis, runtime::Precision precision) {
    return {"profiles", static_cast<double>(profile_shape(layout, axis).values() * runtime::size_of(precision))};
}

template <std::floating_point Real>
Profiles<Real>::Profiles(runtime::Device& device, const Grid& grid, const Layout& layout, std::size_t axis,
                         const DeviceMagnet<Real>* magnet)
    : magnet_(magnet),
      values_(3 * layout.owned_values()),
      section_weights_(section_weights(grid, layout, axis, magnet == nullptr ? nullptr : &magnet->cells())),
      none_(device, "nothing", 0),
      shape_(profile_shape(layout, axis)),
      group_(numerics::group_for_sum(device.info(), values_ / (shape_.rows * shape_.parts))),
      kernel_(
          device.build<Real>(profile_source(
              grid, layout, axis, group_, magnet != nullptr && magnet->cells().depends_on_position(param::saturation))),
          "llg_profile"),
      sums_(device, "profiles", shape_) {}

template <std::floating_point Real>
void Profiles<Real>::record(const Magnetisation<Real>& m, Receiver receive) {
    const runtime::Launch range{shape_.rows / 3 * shape_.parts, group_, static_cast<double>(values_ * sizeof(Real))};
    const runtime::Buffer<Real>& weights = magnet_ == nullptr ? none_ : magnet_->parameters().buffer();
    sums_.record([&](runtime::Buffer<Real>& partials,
                     std::uint64_t offset) { kernel_(range, partials, offset, m[0], m[1], m[2], weights); },
                 [this, receive = std::move(receive)](std::span<const Real> sums) {
                     std::vector<Vector> means(sums.size() / 3);
                     for (std::size_t i = 0; i < sums.size(); ++i) {
                         const double weight = section_weights_[i / 3 % section_weights_.size()];
                         means[i / 3][i % 3] = weight > 0 ? sums[i] / weight : 0;
                     }
                     receive(means);
                 });
}

template class Profiles<float>;
template class Profiles<double>;

}  // namespace fieldkiln::llg
