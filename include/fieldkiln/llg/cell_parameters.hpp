#pragma once

#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/llg/cells.hpp>
#include <fieldkiln/llg/layout.hpp>
#include <fieldkiln/numerics/runge_kutta.hpp>
#include <fieldkiln/runtime/kernel.hpp>

namespace fieldkiln::llg {

/// The most parts without x, y or z, such as numbers and functions of t, in one expression of both space and time.
inline constexpr std::size_t max_drive_values = 96;

/// A magnet's parameters as place.cl reads them: an array on the device for each that varies, and a number for each
/// that does not.
template <std::floating_point Real>
class CellParameters {
public:
    CellParameters(runtime::Device& device, const Cells& cells, const Layout& layout);

    /// Brings those that depend on time to time t. Enqueues and returns.
    void set_time(double t);

    /// Whether a function of time seems to jump during a step of an adaptive scheme.
    [[nodiscard]] bool jumps_within(double t, double end, const numerics::Tableau& tableau);

    [[nodiscard]] const std::array<Real, parameter_count>& uniform() const noexcept { return uniform_; }
    /// The arrays, then each system's temperature. Ms comes first if it varies.
    [[nodiscard]] const runtime::Buffer<Real>& buffer() const noexcept { return buffer_; }

private:
    using Values = std::array<Real, max_drive_values>;
    using Index = std::uint64_t;

    /// A parameter that depends on time, and on position too if it has a kernel.
    struct Drive {
        Parameter parameter;
        expr::Evaluator evaluate;
        std::optional<runtime::Kernel<runtime::InOut<Real>, Values, Index, Index, Index, Index>> kernel;
        Index target = 0;
        Index parts = 0;
        std::size_t arrays = 0;
    };

    std::size_t count_;
    std::array<Real, parameter_count> uniform_{};
    runtime::Buffer<Real> buffer_;
    std::vector<Drive> drives_;
    std::optional<double> time_;
};

/// Adds the defines of place.cl, and TEMPERATURES.
void define_parameters(runtime::ProgramSource& source, const Cells& cells);

/// Throws ParameterError for an expression of space and time that the device cannot evaluate in this precision.
void check_drives(const Cells& cells, runtime::Precision precision);

/// The size of CellParameters' buffer.
[[nodiscard]] std::size_t parameter_values(const Cells& cells);

}  // namespace fieldkiln::llg
