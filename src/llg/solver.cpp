#include <fieldkiln/llg/solver.hpp>

#include <algorithm>

#include "step_program.hpp"

namespace fieldkiln::llg {
namespace {

/// The state takes six values a cell; the sums get at most a half more, or a few pages on a tiny grid.
numerics::SumShape sum_shape(const Layout& layout) {
    return numerics::SumShape::within(sum_count * layout.systems, layout.parts(),
                                      std::max<std::size_t>(layout.owned_values() / 2, 8192));
}

/// The plane of the whole grid that stands at a position just outside it, as `source_cell` in grid.cl has it.
std::ptrdiff_t source_plane(const Grid& grid, std::size_t axis, std::ptrdiff_t position) {
    const auto n = static_cast<std::ptrdiff_t>(grid.cells[axis]);
    if (grid.periodic[axis]) return (position + n) % n;
    const std::ptrdiff_t period = grid.node_centred ? 2 * n - 2 : 2 * n;
    const std::ptrdiff_t folded = (position + period) % period;
    return folded < n ? folded : period - folded - (grid.node_centred ? 0 : 1);
}

}  // namespace

std::vector<runtime::MemoryNeed> memory_needs(const Layout& layout, runtime::Precision precision) {
    const auto bytes = [&](std::size_t values) { return static_cast<double>(values * runtime::size_of(precision)); };
    std::vector<runtime::MemoryNeed> needs(6, {"one component of m", bytes(layout.stored_values())});
    needs.push_back({"means", bytes(sum_shape(layout).values() + layout.systems + 5)});
    return needs;
}

template <std::floating_point Real>
Solver<Real>::Solver(runtime::Device& device, Model model, const LayoutChoices& choices)
    : model_(std::move(model)),
      key_(model_.seed),
      kernel_(build_kernel(device, choices)),
      state_(device, layout_),
      next_(device, layout_),
      temperatures_(device, "temperatures", model_.systems()),
      fault_(device),
      sums_(device, "means", sum_shape(layout_)),
      observations_(model_.systems()) {
    temperatures_.upload(std::vector<Real>(model_.temperatures.begin(), model_.temperatures.end()));
    device.warm_up([&] {
        launch({}, 1, [](std::span<const Real>) {});
        sums_.flush();
    });
}

template <std::floating_point Real>
auto Solver<Real>::build_kernel(runtime::Device& device, const LayoutChoices& choices) -> StepKernel {
    constexpr auto precision = runtime::precision_of<Real>;
    // Only the built kernel knows whether its registers allow the group; if not, plan again within its limit.
    runtime::DeviceInfo limits = device.info();
    for (;;) {
        layout_ = plan_layout(model_, limits, precision, choices);
        runtime::require_memory(limits, memory_needs(layout_, precision), device.memory_in_use());
        StepKernel kernel(device.build<Real>(step_source(model_, layout_, limits, precision)), "llg_step");
        if (kernel.max_group() >= layout_.group_size || choices.tile) return kernel;
        limits.max_group = kernel.max_group();
    }
}

template <std::floating_point Real>
void Solver<Real>::step(const Step& step, Observer observer) {
    launch(step, std::move(observer));
    std::swap(state_, next_);
    ++steps_done_;
}

template <std::floating_point Real>
void Solver<Real>::observe(const Vector& field, Observer observer) {
    launch({.dt = 0, .field_start = field, .with_energy = true}, std::move(observer));
}

template <std::floating_point Real>
void Solver<Real>::flush() {
    sums_.flush();
    throw_any_fault(fault_, model_.grid, model_.systems());
}

template <std::floating_point Real>
void Solver<Real>::launch(const Step& step, Observer observer) {
    launch(step, layout_.parts() * layout_.systems,
           [this, step, observer = std::move(observer)](std::span<const Real> sums) { receive(sums, step, observer); });
}

template <std::floating_point Real>
void Solver<Real>::launch(const Step& step, std::size_t groups, numerics::DeferredSums<Real>::Receiver receiver) {
    const runtime::Launch range{groups, layout_.group_size,
                                static_cast<double>(6 * layout_.owned_values() * sizeof(Real))};
    const auto first_level = [&](runtime::Buffer<Real>& partials, std::uint64_t offset) {
        kernel_(range, next_[0], next_[1], next_[2], state_[0], state_[1], state_[2], temperatures_, partials,
                fault_.buffer(), coefficients<Real>(model_, layout_, step), key_, steps_done_, offset,
                std::int32_t{step.with_energy ? 1 : 0});
    };
    sums_.record(first_level, std::move(receiver));
}

template <std::floating_point Real>
void Solver<Real>::receive(std::span<const Real> sums, const Step& step, const Observer& observer) {
    for (std::size_t system = 0; system < observations_.size(); ++system)
        observations_[system] = observation(model_, sums.subspan(system * sum_count, sum_count), step);
    require_finite(observations_, fault_, model_.grid);
    if (observer) observer(observations_);
}

template <std::floating_point Real>
void exchange_ghosts(std::span<Solver<Real>* const> slabs) {
    const auto first_plane = [](const Solver<Real>* slab) {
        return static_cast<std::ptrdiff_t>(slab->layout().first_plane);
    };
    for (Solver<Real>* slab : slabs) {
        const Layout& layout = slab->layout();
        const auto planes = static_cast<std::ptrdiff_t>(layout.owned[2]);
        for (std::ptrdiff_t depth = 1; depth <= static_cast<std::ptrdiff_t>(layout.ghosts); ++depth) {
            for (const std::ptrdiff_t ghost : {-depth, planes - 1 + depth}) {
                const std::ptrdiff_t source =
                    source_plane(slab->model().grid, layout.axes[2], first_plane(slab) + ghost);
                const Solver<Real>* owner = *(std::ranges::upper_bound(slabs, source, {}, first_plane) - 1);
                slab->state().copy_plane(owner->state(), source - first_plane(owner), ghost);
            }
        }
    }
}

template class Solver<float>;
template class Solver<double>;
template void exchange_ghosts(std::span<Solver<float>* const>);
template void exchange_ghosts(std::span<Solver<double>* const>);

}  // namespace fieldkiln::llg
