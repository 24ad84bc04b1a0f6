#include <fieldkiln/numerics/resonances.hpp>

#include <algorithm>
#include <cmath>
#include <fieldkiln/runtime/error.hpp>

#include "band_fit.hpp"

namespace fieldkiln::numerics {
namespace {

constexpr std::ptrdiff_t stencil = 8;
constexpr double samples_per_period = 16;
constexpr double max_stride = 1e5;
constexpr double max_pencils = 64;

}  // namespace

ResonanceFit::ResonanceFit(std::size_t channels, std::array<double, 2> band, double step)
    : channels_(channels),
      band_(band),
      step_(step),
      stride_(static_cast<std::size_t>(std::clamp(1 / (samples_per_period * band[1] * step), 1.0, max_stride))),
      // The filter stops all that thinning would fold into the band.
      taps_(low_pass(stride_ == 1 ? 1 : stride_ * static_cast<std::size_t>(filter_sharpness + 2),
                     0.5 / static_cast<double>(stride_))) {}

void ResonanceFit::add(double t, std::span<const double> values) {
    const auto elapsed = [&](std::size_t tap) { return static_cast<double>(kept() * stride_ + tap) * step_; };
    if (elapsed(0) * (band_[1] - band_[0]) >= max_pencils * pencil_capacity) return;
    if (times_.empty()) start_ = t;
    // Interpolation through close samples would magnify their noise.
    if (!times_.empty() && t - start_ - times_.back() < 0.4 * step_) return;
    times_.push_back(t - start_);
    recent_.insert(recent_.end(), values.begin(), values.end());

    while (std::ssize(times_) >= stencil && times_.end()[-stencil / 2] > elapsed(taps_.size() - 1)) {
        std::vector<double> sums(channels_);
        for (std::size_t j = 0; j < taps_.size(); ++j) add_interpolated(elapsed(j), taps_[j], sums);
        record_.insert(record_.end(), sums.begin(), sums.end());
        const auto spent = std::ranges::lower_bound(times_, elapsed(0)) - times_.begin() - stencil;
        if (spent <= 0) continue;
        times_.erase(times_.begin(), times_.begin() + spent);
        recent_.erase(recent_.begin(), recent_.begin() + spent * std::ssize(sums));
    }
}

/// By Lagrange's polynomial through the nearest samples.
void ResonanceFit::add_interpolated(double t, double weight, std::span<double> sums) const {
    const auto after = std::ranges::lower_bound(times_, t) - times_.begin();
    const auto first = static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - stencil / 2, 0));
    for (std::size_t i = first; i < first + stencil; ++i) {
        double share = weight;
        for (std::size_t k = first; k < first + stencil; ++k)
            share *= k == i ? 1 : (t - times_[k]) / (times_[i] - times_[k]);
        for (std::size_t c = 0; c < channels_; ++c) sums[c] += share * recent_[i * channels_ + c];
    }
}

Resonances ResonanceFit::fit() const {
    const auto stride = static_cast<double>(stride_);
    const double spacing = stride * step_;
    Resonances result = fit_band({record_, channels_, taps_, 1 / stride}, {band_[0] * spacing, band_[1] * spacing});
    for (Resonance& resonance : result.found) {
        resonance.frequency /= spacing;
        resonance.decay_rate /= spacing;
        resonance.uncertainty /= spacing;
    }
    return result;
}

std::vector<double> ResonanceFit::pack() const {
    std::vector<double> packed{start_, static_cast<double>(times_.size())};
    for (const auto* part : {&times_, &recent_, &record_}) packed.insert(packed.end(), part->begin(), part->end());
    return packed;
}

void ResonanceFit::unpack(std::span<const double> packed) {
    const auto size = static_cast<double>(packed.size());
    if (packed.size() < 2 || !(packed[1] >= 0 && packed[1] * static_cast<double>(channels_ + 1) <= size - 2))
        throw InputError("the stored signal does not fit this case");
    start_ = packed[0];
    const auto count = static_cast<std::size_t>(packed[1]);
    const auto times = packed.subspan(2, count);
    const auto recent = packed.subspan(2 + count, count * channels_);
    times_.assign(times.begin(), times.end());
    recent_.assign(recent.begin(), recent.end());
    record_.assign(recent.end(), packed.end());
}

}  // namespace fieldkiln::numerics
