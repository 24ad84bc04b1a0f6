#pragma once

#include <fieldkiln/numerics/resonances.hpp>

namespace fieldkiln::numerics {

/// The product of a filter's duration and the width of its edge, beyond which it passes less than 1e-6.
inline constexpr double filter_sharpness = 9.2;

/// The greatest product of a signal's duration and the width of a band that one matrix pencil takes.
inline constexpr double pencil_capacity = 64;

/// A low-pass filter whose edge is centred on `cutoff`, in cycles a sample. Its taps sum to 1.
[[nodiscard]] std::vector<double> low_pass(std::size_t length, double cutoff);

/// An evenly sampled signal that has been through a filter.
struct Record {
    std::vector<double> values;  ///< [sample][channel]
    std::size_t channels = 1;
    std::span<const double> taps;
    double tap_spacing = 1;  ///< in samples
};

/// Time is counted in samples.
[[nodiscard]] Resonances fit_band(Record record, std::array<double, 2> band);

}  // namespace fieldkiln::numerics
