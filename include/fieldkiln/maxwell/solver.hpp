#pragma once

#include <memory>
#include <span>

#include <fieldkiln/io/checkpoint.hpp>
#include <fieldkiln/maxwell/coupling.hpp>
#include <fieldkiln/runtime/buffer.hpp>

namespace fieldkiln::maxwell {

/// The cells from `first` up to `last`.
struct CellRange {
    Index first = 0;
    Index last = 0;

    [[nodiscard]] std::size_t size() const noexcept { return last - first; }
    [[nodiscard]] bool holds(Index cell) const noexcept { return cell >= first && cell < last; }
};

/// Gives each thread a function of position of its own.
using FieldFunctions = std::function<std::function<Fields(const Point&)>()>;

/// The coefficients (basis.hpp) of E and Z0 H, as [cell][node][component]. In a curved cell they are those of F^T E and
/// F^T Z0 H, with F its `deformation`.
template <std::floating_point Real>
struct DeviceFields {
    const runtime::Buffer<Real>& values;
    /// In V/m: a power of two that keeps squares of values within single precision. Fixed from the first step on.
    double unit = 1;
};

/// What a Solver of the whole mesh allocates.
[[nodiscard]] std::vector<runtime::MemoryNeed> solver_memory(const Coupling& coupling, const Sources& sources,
                                                             runtime::Precision precision);

/// Maxwell's equations on a device, for all cells or a range of them. The fields start at zero.
template <std::floating_point Real>
class Solver {
public:
    Solver(runtime::Device& device, std::shared_ptr<const Coupling> coupling, const Sources& sources = {},
           std::optional<CellRange> owned = {});
    ~Solver();

    /// Sets the fields to the L2 projection of a function.
    void project(const FieldFunctions& make);

    /// Queues the step from t to t + dt, in seconds.
    void step(double t, double dt);

    /// The owned cells at the present time; valid until the next step.
    [[nodiscard]] DeviceFields<Real> fields();

    /// Queues the sum of the field energy, in joules. `receive` is called during a later call or `flush`.
    void energy(std::function<void(double)> receive);

    /// Waits for the device. Throws Error, with the step and the cell, if a field has stopped being finite.
    void flush();

    /// Fields, poles and layers, under names that start with `prefix`.
    void save(io::Checkpoint& checkpoint, const std::string& prefix = "");
    void restore(const io::Checkpoint& checkpoint, const std::string& prefix = "");

    [[nodiscard]] CellRange owned() const noexcept;
    [[nodiscard]] const Sources& sources() const noexcept;
    /// Where the last step ended, in seconds.
    [[nodiscard]] double time() const noexcept;
    /// Launches of the operator in a step.
    [[nodiscard]] std::size_t stages() const noexcept;

    /// Steps parts that together own the whole mesh, on one device. They give the bits of one Solver.
    static void step_together(std::span<Solver* const> parts, double t, double dt);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fieldkiln::maxwell
