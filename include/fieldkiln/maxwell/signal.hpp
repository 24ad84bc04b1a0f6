// The shapes in time that drive sources. Times are in seconds and frequencies in hertz.
#pragma once

#include <complex>
#include <limits>
#include <optional>

#include <fieldkiln/expr/scalar.hpp>
#include <fieldkiln/maxwell/model.hpp>

namespace fieldkiln::maxwell {

using Complex = std::complex<double>;

struct Band {
    double low = 0;
    double high = 0;

    [[nodiscard]] double centre() const noexcept { return (low + high) / 2; }
};

/// Zero before t = 0. Each way to make one throws InputError for values that make no sense.
struct Signal {
    Waveform value;
    double end = std::numeric_limits<double>::infinity();  ///< when it has died down, if that is known
    std::optional<Band> band;                              ///< where its spectrum is above a tenth of the peak

    /// sin(2 pi f t), switched on smoothly over the time `ramp`: by default, three periods.
    [[nodiscard]] static Signal sine(double frequency, std::optional<double> ramp = {});
    /// exp(-((t - centre) / width)^2). The centre is by default at four widths.
    [[nodiscard]] static Signal gaussian(double width, std::optional<double> centre = {});
    /// That Gaussian times sin(2 pi f (t - centre)), whose integral is zero.
    [[nodiscard]] static Signal modulated_gaussian(double frequency, double width, std::optional<double> centre = {});
    /// The modulated Gaussian that covers a band.
    [[nodiscard]] static Signal pulse(Band band);
    /// Linear between ascending times, and zero outside them.
    [[nodiscard]] static Signal table(std::vector<double> times, std::vector<double> values);
    /// Of t alone. A value that is not finite throws Error when it is met.
    [[nodiscard]] static Signal expression(const expr::Scalar& of_time);

    /// `end` if it is known. Else, from samples `step` apart, the time from which it stays below a millionth of its
    /// peak up to `until`, or infinity.
    [[nodiscard]] double quiet_after(double until, double step) const;
    /// The integral of value(t) exp(2 pi i f t) from 0 to `until`, from samples at most `step` apart.
    [[nodiscard]] Complex transform(double frequency, double until, double step) const;
};

}  // namespace fieldkiln::maxwell
