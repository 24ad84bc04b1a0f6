// Measurements of a Solver's fields, made on its device. Cells that it does not own add nothing to them.
#pragma once

#include <fieldkiln/maxwell/port.hpp>
#include <fieldkiln/maxwell/solver.hpp>
#include <fieldkiln/maxwell/spectra.hpp>

namespace fieldkiln::maxwell {

struct Watch {
    struct Transform {
        Surface surface;
        std::vector<double> frequencies;
    };
    std::vector<mesh::Location> probes;
    std::vector<Surface> fluxes;
    std::vector<Port> ports;
    std::vector<double> frequencies;  ///< at which the probes and ports are transformed
    std::vector<Transform> transforms;
};

/// At one time, in the order of the Watch.
struct Reading {
    std::vector<Fields> probes;
    std::vector<double> fluxes;  ///< in W
    std::vector<PortState<double>> ports;
};

[[nodiscard]] std::vector<runtime::MemoryNeed> monitor_memory(const Coupling& coupling, const Watch& watch,
                                                              runtime::Precision precision);

template <std::floating_point Real>
class Monitors {
public:
    /// The solver must outlive this.
    Monitors(runtime::Device& device, Solver<Real>& solver, std::shared_ptr<const Coupling> coupling, Watch watch);
    ~Monitors();

    /// Queues a reading of the present fields. `receive` is called during a later call of any method.
    void read(std::function<void(const Reading&)> receive);

    /// Adds the present fields to the Fourier transforms. Call it before each `step(t, dt)` of the solver.
    void before_step(double t, double dt);

    /// Waits for the device, and delivers all readings.
    void flush();

    /// These wait for the device, and change no later result.
    [[nodiscard]] Spectra spectra();
    /// Of `Watch::transforms[transform]`, at its `frequencies[frequency]`.
    [[nodiscard]] SurfaceSpectrum surface_spectrum(std::size_t transform, std::size_t frequency);

    /// The transforms, under names that start with `prefix`.
    void save(io::Checkpoint& checkpoint, const std::string& prefix = "");
    void restore(const io::Checkpoint& checkpoint, const std::string& prefix = "");

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fieldkiln::maxwell
