#include <fieldkiln/maxwell/monitors.hpp>

#include <fmt/core.h>

#include <numbers>

#include "readings.hpp"
#include "surface_transform.hpp"

namespace fieldkiln::maxwell {
namespace {

void check(std::span<const double> frequencies) {
    for (const double frequency : frequencies) {
        if (!(frequency > 0) || !std::isfinite(frequency))
            throw InputError(fmt::format("a Fourier transform needs positive frequencies, not {}", frequency));
    }
}

Watch checked(Watch watch) {
    check(watch.frequencies);
    for (const Watch::Transform& transform : watch.transforms) {
        if (transform.frequencies.empty()) throw InputError("a surface's Fourier transform needs a frequency");
        check(transform.frequencies);
    }
    return watch;
}

std::size_t linear_quantities(const Watch& watch) { return 6 * watch.probes.size() + 2 * watch.ports.size(); }

// `value` gives the quantities of a ReadingPlan.
template <class Result, class Value>
Result probe_from(const Value& value, std::size_t probe) {
    const std::size_t i = 6 * probe;
    return {{value(i), value(i + 1), value(i + 2)}, {value(i + 3), value(i + 4), value(i + 5)}};
}

template <class Value>
auto port_from(const Value& value, const Watch& watch, std::size_t port) {
    const std::size_t i = 6 * watch.probes.size() + 2 * port;
    return PortState<decltype(value(i))>{value(i), value(i + 1)};
}

Reading reading_of(const Watch& watch, std::span<const double> values) {
    const auto value = [&](std::size_t i) { return values[i]; };
    const auto fluxes = values.last(watch.fluxes.size());
    Reading reading{.fluxes = {fluxes.begin(), fluxes.end()}};
    for (std::size_t i = 0; i < watch.probes.size(); ++i) reading.probes.push_back(probe_from<Fields>(value, i));
    for (std::size_t i = 0; i < watch.ports.size(); ++i) reading.ports.push_back(port_from(value, watch, i));
    return reading;
}

std::string surface_name(const std::string& prefix, std::size_t index) {
    return fmt::format("{}fourier.surface_{}.", prefix, index);
}

}  // namespace

std::vector<runtime::MemoryNeed> monitor_memory(const Coupling& coupling, const Watch& watch,
                                                runtime::Precision precision) {
    std::vector<runtime::MemoryNeed> needs;
    const ReadingPlan plan(coupling, {0, static_cast<Index>(coupling.mesh().size())}, watch, {});
    if (plan.quantities > 0) needs.push_back({"monitor readings", plan.bytes(precision)});
    for (const Watch::Transform& transform : watch.transforms)
        needs.push_back({"surface transforms", transform_bytes(coupling.model().order, transform, precision)});
    return needs;
}

template <std::floating_point Real>
struct Monitors<Real>::State {
    Solver<Real>& solver;
    std::shared_ptr<const Coupling> coupling;
    Watch watch;
    std::optional<Readings<Real>> readings;
    std::vector<SurfaceTransform<Real>> surfaces;
    std::vector<double> sums;  ///< of probes and ports: [frequency][quantity][real, imaginary]
    std::uint64_t samples = 0;
    double last_step = 0;
    double duration = 0;

    void add(std::span<const double> values, double t, double weight) {
        auto sum = sums.begin();
        for (const double frequency : watch.frequencies) {
            const Complex factor = std::polar(weight, 2 * std::numbers::pi * frequency * t);
            for (const double value : values.first(linear_quantities(watch))) {
                *sum++ += factor.real() * value;
                *sum++ += factor.imag() * value;
            }
        }
    }
};

template <std::floating_point Real>
Monitors<Real>::Monitors(runtime::Device& device, Solver<Real>& solver, std::shared_ptr<const Coupling> coupling,
                         Watch watch)
    : state_(new State{solver, std::move(coupling), checked(std::move(watch))}) {
    State& s = *state_;
    s.sums.resize(2 * s.watch.frequencies.size() * linear_quantities(s.watch));
    const ReadingPlan plan(*s.coupling, solver.owned(), s.watch, solver.sources());
    if (plan.quantities == 0 && s.watch.transforms.empty()) return;
    const runtime::Program program = device.build<Real>(monitor_source());
    if (plan.quantities > 0) s.readings.emplace(device, program, s.coupling->model().order, plan);
    for (const Watch::Transform& transform : s.watch.transforms)
        s.surfaces.emplace_back(device, program, *s.coupling, solver.owned(), transform);
}

template <std::floating_point Real>
Monitors<Real>::~Monitors() = default;

template <std::floating_point Real>
void Monitors<Real>::read(std::function<void(const Reading&)> receive) {
    State& s = *state_;
    if (!s.readings) return receive({});
    s.readings->queue(
        s.solver.fields(), s.solver.time(), true,
        [&s, receive = std::move(receive)](std::span<const double> values) { receive(reading_of(s.watch, values)); });
}

// The trapezoidal rule over every step, which no content of the fields can alias.
template <std::floating_point Real>
void Monitors<Real>::before_step(double t, double dt) {
    State& s = *state_;
    const double weight = (s.last_step + dt) / 2;
    if (!s.sums.empty()) {
        s.readings->queue(s.solver.fields(), t, false,
                          [&s, t, weight](std::span<const double> values) { s.add(values, t, weight); });
    }
    for (SurfaceTransform<Real>& surface : s.surfaces) surface.add(s.solver.fields().values, s.samples, t, weight);
    ++s.samples;
    s.last_step = dt;
    s.duration = t + dt / 2;
}

template <std::floating_point Real>
void Monitors<Real>::flush() {
    if (state_->readings) state_->readings->flush();
}

template <std::floating_point Real>
Spectra Monitors<Real>::spectra() {
    flush();
    const Watch& watch = state_->watch;
    Spectra found{watch.frequencies};
    found.probes.resize(watch.probes.size());
    found.ports.resize(watch.ports.size());
    for (std::size_t frequency = 0; frequency < watch.frequencies.size(); ++frequency) {
        const double* const sums = state_->sums.data() + 2 * frequency * linear_quantities(watch);
        const auto value = [&](std::size_t i) { return Complex(sums[2 * i], sums[2 * i + 1]); };
        for (std::size_t i = 0; i < watch.probes.size(); ++i)
            found.probes[i].push_back(probe_from<ComplexFields>(value, i));
        for (std::size_t i = 0; i < watch.ports.size(); ++i) found.ports[i].push_back(port_from(value, watch, i));
    }
    return found;
}

template <std::floating_point Real>
SurfaceSpectrum Monitors<Real>::surface_spectrum(std::size_t transform, std::size_t frequency) {
    const State& s = *state_;
    const Watch::Transform& asked = s.watch.transforms.at(transform);
    return {asked.frequencies.at(frequency), s.duration, s.duration / std::max(static_cast<double>(s.samples), 1.0),
            s.surfaces[transform].at(frequency, s.samples, s.solver.fields().unit)};
}

template <std::floating_point Real>
void Monitors<Real>::save(io::Checkpoint& checkpoint, const std::string& prefix) {
    flush();
    const State& s = *state_;
    checkpoint.put(prefix + "fourier.samples", std::vector{s.samples});
    checkpoint.put(prefix + "fourier.times", std::vector{s.last_step, s.duration});
    checkpoint.put(prefix + "fourier.sums", s.sums);
    for (std::size_t i = 0; i < s.surfaces.size(); ++i) s.surfaces[i].save(checkpoint, surface_name(prefix, i));
}

template <std::floating_point Real>
void Monitors<Real>::restore(const io::Checkpoint& checkpoint, const std::string& prefix) {
    flush();
    State& s = *state_;
    s.samples = checkpoint.get<std::uint64_t>(prefix + "fourier.samples", 1)[0];
    const std::vector<double>& times = checkpoint.get<double>(prefix + "fourier.times", 2);
    s.last_step = times[0];
    s.duration = times[1];
    s.sums = checkpoint.get<double>(prefix + "fourier.sums", s.sums.size());
    for (std::size_t i = 0; i < s.surfaces.size(); ++i) s.surfaces[i].restore(checkpoint, surface_name(prefix, i));
}

template class Monitors<float>;
template class Monitors<double>;

}  // namespace fieldkiln::maxwell
