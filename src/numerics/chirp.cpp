#include <fieldkiln/numerics/chirp.hpp>

#include <numbers>
#include <unsupported/Eigen/FFT>

namespace fieldkiln::numerics {

Chirp::Chirp(std::size_t n, std::size_t length) {
    std::vector<std::complex<double>> conjugate(length);
    for (std::size_t j = 0; j < n; ++j) {
        const double half_turns = static_cast<double>(j * j % (2 * n)) / static_cast<double>(n);
        factors.push_back(std::polar(1.0, -std::numbers::pi * half_turns));
        conjugate[j] = conjugate[(length - j) % length] = std::conj(factors[j]) / static_cast<double>(length);
    }
    Eigen::FFT<double>().fwd(filter, conjugate);
}

}  // namespace fieldkiln::numerics
