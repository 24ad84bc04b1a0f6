#include <fieldkiln/llg/profiles.hpp>

#include <algorithm>
#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>

#include "step_program.hpp"

namespace fieldkiln::llg {
namespace {

std::size_t storage_axis(const Layout& layout, std::size_t axis) {
    return static_cast<std::size_t>(std::ranges::find(layout.axes, axis) - layout.axes.begin());
}

numerics::SumShape profile_shape(const Layout& layout, std::size_t axis) {
    constexpr std::size_t cells_per_part = 8192;
    const std::size_t sections = layout.systems * layout.owned[storage_axis(layout, axis)];
    return numerics::SumShape::within(3 * sections, runtime::ceil_div(layout.owned_values() / sections, cells_per_part),
                                      layout.owned_values() / 8);
}

runtime::ProgramSource profile_source(const Model& model, const Layout& layout, std::size_t axis, std::size_t group) {
    runtime::ProgramSource source{{numerics::kernels::lanes, numerics::kernels::sums}};
    add_grid(source, model, layout);
    source.files.push_back(kernels::profile);
    return source.define("AXIS", storage_axis(layout, axis))
        .define("GROUP", group)
        .define("PARTS", profile_shape(layout, axis).parts);
}

}  // namespace

runtime::MemoryNeed profile_memory(const Layout& layout, std::size_t axis, runtime::Precision precision) {
    return {"profiles", static_cast<double>(profile_shape(layout, axis).values() * runtime::size_of(precision))};
}

template <std::floating_point Real>
Profiles<Real>::Profiles(runtime::Device& device, const Solver<Real>& solver, std::size_t axis)
    : solver_(&solver),
      section_weight_(solver.model().grid.weight() / solver.model().grid.weight(axis)),
      shape_(profile_shape(solver.layout(), axis)),
      group_(numerics::group_for_sum(device.info(), 3 * solver.layout().owned_values() / (shape_.rows * shape_.parts))),
      kernel_(device.build<Real>(profile_source(solver.model(), solver.layout(), axis, group_)), "llg_profile"),
      sums_(device, "profiles", shape_) {}

template <std::floating_point Real>
void Profiles<Real>::record(Receiver receive) {
    const Layout& layout = solver_->layout();
    const auto& m = solver_->state();
    const runtime::Launch range{shape_.rows / 3 * shape_.parts, group_,
                                static_cast<double>(3 * layout.owned_values() * sizeof(Real))};
    sums_.record([&](runtime::Buffer<Real>& partials,
                     std::uint64_t offset) { kernel_(range, partials, offset, m[0], m[1], m[2]); },
                 [weight = section_weight_, receive = std::move(receive)](std::span<const Real> sums) {
                     std::vector<Vector> means(sums.size() / 3);
                     for (std::size_t i = 0; i < sums.size(); ++i) means[i / 3][i % 3] = sums[i] / weight;
                     receive(means);
                 });
}

template class Profiles<float>;
template class Profiles<double>;

}  // namespace fieldkiln::llg
