#pragma once

#include <complex>
#include <span>
#include <vector>

namespace fieldkiln::numerics {

using Complex = std::complex<double>;

/// amplitudes[channel] ratio^n
struct Exponential {
    Complex ratio;
    std::vector<Complex> amplitudes;
};

/// The exponentials that sum to a short series, [n][channel], from the shift invariance of its Hankel matrix (Hua and
/// Sarkar, IEEE Trans. ASSP 38, 814, 1990). Noise gives some more, which change with the length of the series.
[[nodiscard]] std::vector<Exponential> matrix_pencil(std::span<const Complex> series, std::size_t channels);

}  // namespace fieldkiln::numerics
