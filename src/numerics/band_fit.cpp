// A filter leaves a sum of exponentials one, with the same rates. So each stretch of the band is shifted to zero,
// filtered and thinned to a hundred samples or so, which a matrix pencil takes apart.
#include "band_fit.hpp"

#include <algorithm>
#include <cmath>
#include <fieldkiln/runtime/parallel.hpp>
#include <functional>
#include <numbers>
#include <numeric>
#include <ranges>

#include "matrix_pencil.hpp"

namespace fieldkiln::numerics {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr std::size_t least_samples = 24;
constexpr double alike = 0.03;  // of a mode's width

/// amplitudes[channel] exp(rate n)
struct Mode {
    Complex rate;
    std::vector<Complex> amplitudes;
    double strength = 0;      ///< the size that it has in the middle of the first filter
    double error = INFINITY;  ///< of the rate
    bool certain = false;
    bool cluster = false;  ///< the sum of several, and so not quite an exponential

    [[nodiscard]] double frequency() const { return rate.imag() / two_pi; }
    [[nodiscard]] double decay() const { return -rate.real(); }
    /// One over the time for which it can be seen.
    [[nodiscard]] double width(std::size_t length) const {
        return std::max(1 / static_cast<double>(length), decay() / 4);
    }
};

Complex inner(const std::vector<Complex>& a, const std::vector<Complex>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), Complex{}, std::plus{},
                                 [](Complex x, Complex y) { return std::conj(x) * y; });
}

double size_of(const std::vector<Complex>& a) { return std::sqrt(inner(a, a).real()); }

/// What a filter multiplies exp(rate n) by.
Complex gain(std::span<const double> taps, Complex rate) {
    const Complex ratio = std::exp(rate);
    return std::accumulate(taps.rbegin(), taps.rend(), Complex{},
                           [&](Complex sum, double tap) { return sum * ratio + tap; });
}

/// A close pair becomes the one mode that has their sum and its slope.
std::vector<Mode> merge_close(const std::vector<Mode>& modes, std::size_t length, double widths) {
    std::vector<Mode> merged;
    for (const Mode& mode : modes) {
        const auto twin = std::ranges::find_if(
            merged, [&](const Mode& other) { return std::abs(other.rate - mode.rate) < widths * mode.width(length); });
        if (twin == merged.end()) {
            merged.push_back(mode);
            continue;
        }
        twin->cluster = true;
        twin->strength = std::max(twin->strength, mode.strength);
        std::vector<Complex>& sum = twin->amplitudes;
        std::ranges::transform(sum, mode.amplitudes, sum.begin(), std::plus{});
        twin->rate += (mode.rate - twin->rate) * inner(sum, mode.amplitudes) / inner(sum, sum);
    }
    return merged;
}

/// The modes of the first `length` samples in and around a narrow band.
std::vector<Mode> modes_near(const Record& record, std::size_t length, double centre, double width) {
    const std::size_t filter_length = length / 4;
    const double edge = filter_sharpness / static_cast<double>(filter_length);
    const auto stride = static_cast<std::size_t>(std::max(1 / (width + 2 * edge), 1.0));
    const std::vector<double> taps = low_pass(filter_length, (width + edge) / 2);
    std::vector<Complex> series(((length - filter_length) / stride + 1) * record.channels);
    for (std::size_t j = 0; j < filter_length; ++j) {
        const Complex tap = taps[j] * std::polar(1.0, -two_pi * centre * static_cast<double>(j));
        for (std::size_t n = 0; n < series.size() / record.channels; ++n) {
            for (std::size_t c = 0; c < record.channels; ++c)
                series[n * record.channels + c] += tap * record.values[(n * stride + j) * record.channels + c];
        }
    }

    const Complex shift(0, two_pi * centre);
    const auto spacing = static_cast<double>(stride);
    std::vector<Mode> modes;
    for (const auto& [ratio, amplitudes] : matrix_pencil(series, record.channels))
        modes.push_back({shift + std::log(ratio * std::exp(-shift * spacing)) / spacing, amplitudes});
    modes = merge_close(modes, length, alike);
    for (Mode& mode : modes) {
        mode.strength = size_of(mode.amplitudes);
        const Complex passed = gain(taps, mode.rate - shift) * gain(record.taps, mode.rate * record.tap_spacing);
        for (Complex& amplitude : mode.amplitudes) amplitude /= passed;
    }
    return modes;
}

/// Takes those out of `modes` that are in `again` too, and returns them.
std::vector<Mode> confirm(std::vector<Mode>& modes, const std::vector<Mode>& again, std::size_t length) {
    for (Mode& mode : modes) {
        for (const Mode& other : again) {
            if (std::abs(size_of(other.amplitudes) / size_of(mode.amplitudes) - 1) < 0.2)
                mode.error = std::min(mode.error, std::abs(other.rate - mode.rate));
        }
        mode.certain = mode.error < alike * std::max(mode.width(length), mode.cluster ? mode.decay() : 0);
    }
    auto certain = modes | std::views::filter(&Mode::certain) | std::ranges::to<std::vector>();
    std::erase_if(modes, std::mem_fn(&Mode::certain));
    return certain;
}

/// Those in the band or just outside. A mode is certain if a shorter signal has it too. A cluster may be certain as a
/// whole where its members are not.
std::vector<Mode> checked_modes(const Record& record, std::size_t length, double centre, double width) {
    std::vector<Mode> modes = modes_near(record, length, centre, width);
    std::erase_if(modes, [&](const Mode& mode) { return !(std::abs(mode.frequency() - centre) < 0.51 * width); });
    std::vector<Mode> again = modes_near(record, length - length / 8, centre, width);
    std::vector<Mode> checked = confirm(modes, again, length);
    modes = merge_close(modes, length, 1);
    checked.append_range(confirm(modes, merge_close(again, length, 1), length));
    checked.append_range(modes);
    return checked;
}

void subtract(Record& record, std::size_t length, const Mode& mode) {
    const Complex ratio = std::exp(mode.rate);
    Complex factor = 2.0 * gain(record.taps, mode.rate * record.tap_spacing);
    for (std::size_t n = 0; n < length; ++n, factor *= ratio) {
        for (std::size_t c = 0; c < record.channels; ++c)
            record.values[n * record.channels + c] -= (factor * mode.amplitudes[c]).real();
    }
}

/// Whether it is a known mode again, or no more than what subtracting that one can leave.
bool repeats(const Mode& mode, const Mode& known, std::size_t length) {
    if (!known.certain) return false;
    const double distance = std::abs(known.rate - mode.rate);
    const bool weak = size_of(mode.amplitudes) < 0.1 * size_of(known.amplitudes);
    return distance < alike * mode.width(length) || (weak && distance < known.decay() / 4);
}

/// Adds the modes of the first `length` samples that decay at least at `least_decay`. A long filter hides those that
/// decay fast, so they are taken from what is left of the first half. The ranges overlap, so most get two tries.
void collect(Record& record, std::array<double, 2> band, std::size_t length, double least_decay,
             std::vector<Mode>& all) {
    const double pieces = std::ceil((band[1] - band[0]) * static_cast<double>(length) / pencil_capacity);
    const double width = (band[1] - band[0]) / pieces;
    const double most_decay = length / 2 >= least_samples ? 40 / static_cast<double>(length) : INFINITY;
    std::vector<std::vector<Mode>> found(static_cast<std::size_t>(pieces));
    runtime::parallel_for(found.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            found[i] = checked_modes(record, length, band[0] + (static_cast<double>(i) + 0.5) * width, width);
    });
    for (std::vector<Mode>& modes : found) {
        std::erase_if(modes, [&](const Mode& mode) {
            const auto same = [&](const Mode& known) { return repeats(mode, known, length); };
            const bool sharp = mode.certain && mode.error < 1e-3 * mode.decay();
            return mode.decay() < least_decay || mode.decay() > (sharp ? most_decay : most_decay / 2) ||
                   std::ranges::any_of(all, same);
        });
        for (const Mode& mode : modes) {
            if (mode.certain) subtract(record, length / 2, mode);
        }
        all.insert(all.end(), modes.begin(), modes.end());
    }
    if (std::isfinite(most_decay)) collect(record, band, length / 2, 0.45 * most_decay, all);
}

/// Removes the mean of each channel, and divides by the greatest value that is left, which it returns.
double normalise(Record& record) {
    std::vector<double>& values = record.values;
    const std::size_t length = values.size() / record.channels;
    double peak = 0;
    for (std::size_t c = 0; c < record.channels; ++c) {
        double mean = 0;
        for (std::size_t i = c; i < values.size(); i += record.channels)
            mean += values[i] / static_cast<double>(length);
        for (std::size_t i = c; i < values.size(); i += record.channels)
            peak = std::max(peak, std::abs(values[i] -= mean));
    }
    for (double& value : values) value /= peak;
    return peak;
}

}  // namespace

std::vector<double> low_pass(std::size_t length, double cutoff) {
    std::vector<double> taps(length);
    const double half = static_cast<double>(length) / 2;
    for (std::size_t j = 0; j < length; ++j) {
        const double offset = static_cast<double>(j) + 0.5 - half;
        const double window = std::exp(14 * std::sqrt(1 - offset * offset / (half * half)));
        const double phase = two_pi * std::min(cutoff, 0.5) * offset;
        taps[j] = window * (phase == 0 ? 1 : std::sin(phase) / phase);
    }
    const double sum = std::reduce(taps.begin(), taps.end());
    for (double& tap : taps) tap /= sum;
    return taps;
}

Resonances fit_band(Record record, std::array<double, 2> band) {
    const std::size_t length = record.values.size() / record.channels;
    if (length < least_samples) return {.complete = false};
    const double peak = normalise(record);
    if (peak == 0) return {};
    std::vector<Mode> modes;
    collect(record, band, length, -std::numeric_limits<double>::infinity(), modes);
    // A mode that fades within a period or so is no oscillation.
    std::erase_if(modes, [&](const Mode& mode) {
        return mode.frequency() < band[0] || mode.frequency() > band[1] || mode.decay() > mode.rate.imag();
    });
    std::ranges::sort(modes, {}, &Mode::frequency);

    double floor = 1e-6;  // what the filters let through from outside the band
    for (const Mode& mode : modes) floor = std::max(floor, mode.certain ? 1e-4 * size_of(mode.amplitudes) : 0);
    Resonances result;
    for (const Mode& mode : modes) {
        if (mode.certain && size_of(mode.amplitudes) > floor)
            result.found.push_back({mode.frequency(), mode.decay(), 2 * peak * size_of(mode.amplitudes), mode.error});
        const bool exact = mode.certain && mode.error < std::max(1e-4 * mode.rate.imag(), 1e-2 * mode.decay());
        if (!exact && mode.strength > 100 * floor) result.complete = false;
    }
    return result;
}

}  // namespace fieldkiln::numerics
