#include <fieldkiln/llg/device_magnet.hpp>

#include <fieldkiln/llg/kernels.hpp>

#include "sweep_program.hpp"

namespace fieldkiln::llg {

template <std::floating_point Real>
DeviceMagnet<Real>::DeviceMagnet(runtime::Device& device, std::shared_ptr<const Cells> cells, bool adds_field)
    : device_(&device),
      cells_(std::move(cells)),
      adds_field_(adds_field),
      layout_(plan_sweep(*cells_, device.info(), runtime::precision_of<Real>)),
      key_(cells_->magnet().seed),
      state_(device, layout_),
      parameters_(device, *cells_, layout_),
      demag_field_(device, "demag field", cells_->magnet().demag ? state_[0].size() : 0),
      measures_(device, "measures", 4 * layout_.systems * sweep_parts(layout_)),
      none_(device, "nothing", 0),
      fault_(device),
      sums_(device, "means", sweep_sum_shape(layout_)),
      observations_(layout_.systems) {
    if (!cells_->magnet().demag) return;
    const bool varies = cells_->depends_on_position(param::saturation);
    demag_ = Demag<Real>::make(device, cells_->grid(), layout_.systems,
                               varies ? std::nullopt : std::optional(cells_->at(param::saturation, 0)),
                               [&](Demag<Real>& demag) { demag.apply(demag_field_, state_[0], parameters_.buffer()); });
}

template <std::floating_point Real>
auto DeviceMagnet<Real>::build(const runtime::ProgramSource& source, const std::string& name) -> SweepKernel {
    runtime::ProgramSource whole = sweep_source(*cells_, layout_, device_->info(), adds_field_);
    whole.files.insert(whole.files.end(), source.files.begin(), source.files.end());
    whole.defines.insert(source.defines.begin(), source.defines.end());
    whole.defines["SWEEP_NAME"] = name;
    SweepKernel kernel(device_->build<Real>(whole), name);
    device_->warm_up([&] {
        sweep(kernel, {.state = &state_[0], .orders = {.observes = Detail::moment}});
        sums_.flush();
    });
    return kernel;
}

template <std::floating_point Real>
void DeviceMagnet<Real>::convolve(const Array& state) {
    if (!demag_) return;
    demag_->apply(demag_field_, state, parameters_.buffer());
    bytes_moved_ += demag_->bytes();
}

template <std::floating_point Real>
Conditions<Real> DeviceMagnet<Real>::conditions(const Sweep& sweep) const {
    Conditions<Real> now{.uniform = parameters_.uniform(),
                         .own_field = sweep.applied.own_field ? Real{1} : Real{0},
                         .gamma0 = static_cast<Real>(cells_->magnet().gamma0),
                         .dt = static_cast<Real>(sweep.noise_dt)};
    for (std::size_t a = 0; a < 3; ++a) {
        now.inverse_size[a] = static_cast<Real>(1 / cells_->grid().cell_size[layout_.axes[a]]);
        now.added_field[a] = static_cast<Real>(sweep.applied.added_field[a]);
    }
    return now;
}

template <std::floating_point Real>
void DeviceMagnet<Real>::sweep(SweepKernel& kernel, const Sweep& sweep, Observer observer) {
    if (!adds_field_ && sweep.applied.added_field != Vector{})
        throw Error("this DeviceMagnet was made without `adds_field`");
    parameters_.set_time(sweep.applied.t);
    const auto or_none = [&](Array* array) -> Array& { return array == nullptr ? none_ : *array; };
    const std::size_t values =
        (1 + sweep.arrays_moved) * state_[0].size() + demag_field_.size() + parameters_.buffer().size();
    const runtime::Launch range{layout_.systems * sweep_parts(layout_), layout_.group_size,
                                static_cast<double>(values * sizeof(Real))};
    const auto launch = [&](Array& partials, std::uint64_t offset) {
        kernel(range, or_none(sweep.out), *sweep.state, state_[0], demag_field_, or_none(sweep.first_slopes),
               or_none(sweep.later_slopes), parameters_.buffer(), partials, measures_, fault_.buffer(),
               conditions(sweep), sweep.orders, key_, sweep.step, offset);
    };
    ++evaluations_;
    bytes_moved_ += range.bytes;
    if (sweep.orders.observes == Detail::none) return launch(none_, 0);
    sums_.record(launch,
                 [this, observer = std::move(observer)](std::span<const Real> sums) { receive(sums, observer); });
}

template <std::floating_point Real>
void DeviceMagnet<Real>::receive(std::span<const Real> sums, const Observer& observer) {
    for (Observation& seen : observations_) {
        for (std::size_t c = 0; c < 3; ++c) seen.m[c] = sums[c] / cells_->total_weight();
        for (std::size_t i = 0; i < energy_terms.size(); ++i)
            seen.*energy_terms[i].value = cells_->grid().cell_volume() * sums[3 + i];
        sums = sums.subspan(sweep_sums);
    }
    if (observer) observer(observations_);
}

template <std::floating_point Real>
void DeviceMagnet<Real>::observe(SweepKernel& kernel, const Applied& applied, Observer observer) {
    convolve(state_[0]);
    sweep(kernel, {.state = &state_[0], .applied = applied, .orders = {.observes = Detail::energies}},
          checked(std::move(observer)));
}

template <std::floating_point Real>
Observer DeviceMagnet<Real>::checked(Observer observer) const {
    return [this, observer = std::move(observer)](std::span<const Observation> seen) {
        require_finite(seen, fault_, cells_->grid());
        if (observer) observer(seen);
    };
}

template <std::floating_point Real>
void DeviceMagnet<Real>::flush() {
    sums_.flush();
    throw_any_fault(fault_, cells_->grid(), layout_.systems);
}

template <std::floating_point Real>
std::vector<Real> DeviceMagnet<Real>::field_of(Term term, const Applied& applied) {
    if (!probe_) probe_ = build({{kernels::probe}}, "llg_probe");
    Magnetisation<Real> result(*device_, layout_);
    convolve(state_[0]);
    sweep(*probe_, {&state_[0],
                    applied,
                    {.updates = 1, .choice = static_cast<std::int32_t>(term)},
                    &result[0],
                    nullptr,
                    nullptr,
                    1});
    return result.download();
}

template class DeviceMagnet<float>;
template class DeviceMagnet<double>;

}  // namespace fieldkiln::llg
