// The average over both cells is the second difference, with unit step, of the Gaussian's second antiderivative.
#include "cell_gaussian.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fieldkiln::llg {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double sqrt_pi = 1 / std::numbers::inv_sqrtpi;

/// The difference as written, for n >= 0. It loses a factor 1 / s^2 to cancellation.
Derivatives by_difference(double s, double n) {
    // Without the parts of the antiderivatives that do not decay: their differences vanish unless n = 0.
    const auto antiderivatives = [s](double x) {
        const double gaussian = std::exp(-s * s * x * x);
        const double tail = sqrt_pi / (2 * s) * std::erfc(s * x);
        return Derivatives{gaussian / (2 * s * s) - x * tail, -tail, gaussian};
    };
    const Derivatives below = antiderivatives(std::abs(n - 1));
    const Derivatives at = antiderivatives(n);
    const Derivatives above = antiderivatives(n + 1);
    Derivatives result{};
    for (std::size_t k = 0; k < 3; ++k) result[k] = below[k] - 2 * at[k] + above[k];
    return n == 0 ? Derivatives{result[0] + sqrt_pi / s, 0, result[2]} : result;
}

/// The difference by Taylor's series: the sum over even m of 2 / (m + 2)! times the Gaussian's m-th derivative.
Derivatives by_series(double s, double n) {
    constexpr int last = 10;  // the next term is below 1e-15 for s < 1/8
    double previous = 0;
    double current = std::exp(-s * s * n * n);
    double coefficient = 1;
    Derivatives result{};
    for (int m = 0; m <= last; m += 2) {
        // Hermite's recurrence
        const double first = -2 * s * s * (n * current + m * previous);
        const double second = -2 * s * s * (n * first + (m + 1) * current);
        result[0] += coefficient * current;
        result[1] += coefficient * first;
        result[2] += coefficient * second;
        coefficient /= (m + 3) * (m + 4);
        previous = first;
        current = second;
    }
    return result;
}

Derivatives without_images(double s, double n) { return s < 0.125 ? by_series(s, n) : by_difference(s, n); }

Derivatives by_images(double s, double n, double period) {
    const double range = gaussian_reach / s + 1;
    Derivatives sum{};
    for (auto image = static_cast<int>(std::ceil((-range - n) / period)); n + image * period <= range; ++image) {
        const double x = n + image * period;
        const Derivatives term = without_images(s, std::abs(x));
        sum[0] += term[0];
        sum[1] += x < 0 ? -term[1] : term[1];
        sum[2] += term[2];
    }
    return sum;
}

/// The same sum by Poisson's formula, which is short when the Gaussian is wider than the period.
Derivatives by_waves(double s, double n, double period) {
    const double mean = sqrt_pi / (s * period);
    Derivatives sum{mean, 0, 0};
    for (int wave = 1; pi * wave < gaussian_reach * s * period; ++wave) {
        const double q = 2 * pi * wave / period;
        const double cell_average = std::sin(q / 2) / (q / 2);
        const double amplitude = 2 * mean * std::exp(-q * q / (4 * s * s)) * cell_average * cell_average;
        const double even = amplitude * std::cos(q * n);
        sum[0] += even;
        sum[1] -= q * amplitude * std::sin(q * n);
        sum[2] -= q * q * even;
    }
    return sum;
}

std::ptrdiff_t nearest_image(std::ptrdiff_t offset, std::ptrdiff_t period) {
    return 2 * offset > period ? offset - period : offset;
}

}  // namespace

Derivatives cell_gaussian(double s, std::ptrdiff_t offset, std::ptrdiff_t period) {
    const std::ptrdiff_t nearest = nearest_image(offset, period);
    const auto n = static_cast<double>(std::abs(nearest));
    const auto p = static_cast<double>(period);
    Derivatives result = period == 0 ? without_images(s, n) : s * p < 3 ? by_waves(s, n, p) : by_images(s, n, p);
    if (nearest < 0) result[1] = -result[1];
    if (n == 0 || 2 * n == p) result[1] = 0;
    return result;
}

double cells_between(std::ptrdiff_t offset, std::ptrdiff_t period) {
    return std::max(0.0, static_cast<double>(std::abs(nearest_image(offset, period)) - 1));
}

}  // namespace fieldkiln::llg
