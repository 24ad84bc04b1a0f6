#pragma once

#include <fieldkiln/llg/cell_parameters.hpp>
#include <fieldkiln/llg/demag.hpp>
#include <fieldkiln/llg/magnetisation.hpp>
#include <fieldkiln/llg/observation.hpp>
#include <fieldkiln/numerics/deferred_sums.hpp>
#include <fieldkiln/numerics/noise.hpp>
#include <fieldkiln/numerics/runge_kutta.hpp>

namespace fieldkiln::llg {

/// Speed is counted in these: the effective field of one cell of one system, worked out once.
inline constexpr const char* evaluation_unit = "cell evaluations";

/// The moment at which the terms are evaluated.
struct Applied {
    double t = 0;
    Vector added_field{};   ///< A/m; it needs a DeviceMagnet made with `adds_field`
    bool own_field = true;  ///< whether the magnet's own applied field acts too
};

/// Whether a term does anything in this magnet.
[[nodiscard]] bool is_active(const Cells& cells, Term term);

/// How a DeviceMagnet lies on a device. The tile is the vectors that one work-item of sweep.cl takes in turn.
[[nodiscard]] Layout plan_sweep(const Cells& cells, const runtime::DeviceInfo& device, runtime::Precision precision);

/// What a DeviceMagnet allocates, with `more_states` further arrays of vectors for a stepper or a minimiser.
[[nodiscard]] std::vector<runtime::MemoryNeed> memory_needs(const Cells& cells, const runtime::DeviceInfo& device,
                                                            runtime::Precision precision, std::size_t more_states);

/// Mirrors Conditions in terms.cl.
template <class Real>
struct Conditions {
    std::array<Real, parameter_count> uniform;
    std::array<Real, 3> inverse_size;
    std::array<Real, 3> added_field;
    Real own_field;
    Real gamma0;
    Real dt;
};

enum class Detail : std::int32_t { none, moment, energies };

/// Mirrors Orders in sweep.cl.
template <class Real>
struct SweepOrders {
    numerics::StageWeights<Real> stage;
    std::int32_t updates = 0;
    Detail observes = Detail::none;
    std::int32_t choice = 0;
};

/// Any magnet on a device: its state, and the passes that evaluate its terms. A Stepper or a Minimiser moves the state.
///
/// Calls enqueue and return. Observers are called later, in order, from inside `sweep` or `flush`.
template <std::floating_point Real>
class DeviceMagnet {
    using In = runtime::In<Real>;
    using Out = runtime::InOut<Real>;

public:
    using Array = runtime::Buffer<Real>;
    using SweepKernel =
        runtime::Kernel<Out, In, In, In, Out, Out, In, Out, Out, runtime::InOut<std::uint32_t>, Conditions<Real>,
                        SweepOrders<Real>, numerics::NoiseKey, std::uint64_t, std::uint64_t>;

    /// One launch of sweep.cl. An array that the update does not use may be null.
    struct Sweep {
        const Array* state = nullptr;
        Applied applied;
        SweepOrders<Real> orders;
        Array* out = nullptr;
        Array* first_slopes = nullptr;
        Array* later_slopes = nullptr;
        std::size_t arrays_moved = 0;  ///< by the update, for the profile
        double noise_dt = 0;
        std::uint64_t step = 0;
    };

    /// Starts with m along x, in empty cells too: upload a state that is zero in those.
    DeviceMagnet(runtime::Device& device, std::shared_ptr<const Cells> cells, bool adds_field = false);

    [[nodiscard]] Magnetisation<Real>& state() noexcept { return state_; }
    [[nodiscard]] const Cells& cells() const noexcept { return *cells_; }
    [[nodiscard]] const Layout& layout() const noexcept { return layout_; }
    [[nodiscard]] runtime::Device& device() const noexcept { return *device_; }
    [[nodiscard]] const CellParameters<Real>& parameters() const noexcept { return parameters_; }
    [[nodiscard]] CellParameters<Real>& parameters() noexcept { return parameters_; }
    /// Of the whole grid, so far.
    [[nodiscard]] std::uint64_t evaluations() const noexcept { return evaluations_; }
    /// The least traffic of those.
    [[nodiscard]] double bytes_moved() const noexcept { return bytes_moved_; }

    /// One term's field in A/m at the present state, laid out like Magnetisation::download. It waits.
    [[nodiscard]] std::vector<Real> field_of(Term term, const Applied& applied = {});
    /// dm/dt divided by gamma0, without noise.
    [[nodiscard]] std::vector<Real> slope(const Applied& applied = {}) { return field_of(Term::zhang_li, applied); }

    /// Builds sweep.cl with the `update` of `source`, whose files and defines are added to the common ones.
    [[nodiscard]] SweepKernel build(const runtime::ProgramSource& source, const std::string& name);
    /// The demagnetising field of `state`, for the next sweep. It does not depend on the time.
    void convolve(const Array& state);
    /// `observer` gets what `sweep.orders` asks for, finite or not.
    void sweep(SweepKernel& kernel, const Sweep& sweep, Observer observer = {});
    /// Observes the present state, energies included, with any kernel from `build`.
    void observe(SweepKernel& kernel, const Applied& applied, Observer observer);
    /// Wraps an observer, which may be empty, so that a non-finite value throws Error before it is seen.
    [[nodiscard]] Observer checked(Observer observer) const;
    /// Waits for the device, calls all waiting observers, and throws Error if a non-finite value has appeared.
    void flush();

    /// Each group's Gauges (sums.cl) from the last sweep that was measured.
    [[nodiscard]] const Array& measures() const noexcept { return measures_; }

private:
    [[nodiscard]] Conditions<Real> conditions(const Sweep& sweep) const;
    void receive(std::span<const Real> sums, const Observer& observer);

    runtime::Device* device_;
    std::shared_ptr<const Cells> cells_;
    bool adds_field_;
    Layout layout_;
    numerics::NoiseKey key_;
    Magnetisation<Real> state_;
    CellParameters<Real> parameters_;
    std::optional<Demag<Real>> demag_;
    Array demag_field_;
    Array measures_;
    Array none_;
    numerics::FaultRecord fault_;
    numerics::DeferredSums<Real> sums_;
    std::optional<SweepKernel> probe_;
    std::vector<Observation> observations_;
    std::uint64_t evaluations_ = 0;
    double bytes_moved_ = 0;
};

}  // namespace fieldkiln::llg
