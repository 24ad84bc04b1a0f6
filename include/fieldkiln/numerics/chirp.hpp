// A Fourier transform of any length n, as a convolution that a fast transform can make (Bluestein 1970).
//
// With the chirp c(j) = exp(-i pi j^2 / n), frequency k of x is c(k) sum_j x(j) c(j) conj(c(k - j)).
#pragma once

#include <complex>
#include <vector>

namespace fieldkiln::numerics {

struct Chirp {
    /// The convolution's `length` is at least 2 n - 1.
    Chirp(std::size_t n, std::size_t length);

    std::vector<std::complex<double>> factors;  ///< c(j), for j below n
    std::vector<std::complex<double>> filter;   ///< the spectrum of conj(c), divided by the length
};

}  // namespace fieldkiln::numerics
