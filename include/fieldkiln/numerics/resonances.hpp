// Harmonic inversion: the damped oscillations that make up a signal.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace fieldkiln::numerics {

/// A part a exp(-decay_rate t) cos(2 pi frequency t + phase) of each channel, with t counted from the first sample.
struct Resonance {
    double frequency = 0;
    double decay_rate = 0;
    double amplitude = 0;  ///< the root of the sum of a^2 over the channels
    /// How far the decay rate and 2 pi frequency move, together, if the last eighth of the signal is left out.
    double uncertainty = 0;
};

struct Resonances {
    std::vector<Resonance> found;  ///< by rising frequency
    /// False if the signal is too short or too noisy to fix each strong mode to about 1e-4 of its frequency, or a
    /// hundredth of its width.
    bool complete = true;
};

/// Takes a signal of several channels as it arrives, and keeps about 16 samples for each period of the band's top.
class ResonanceFit {
public:
    /// Samples come `step` apart, or sometimes closer.
    ResonanceFit(std::size_t channels, std::array<double, 2> band, double step);

    /// Times rise from call to call. Samples beyond 4096 over the width of the band are ignored.
    void add(double t, std::span<const double> values);

    /// Modes whose phases part by less than 0.03 over the whole signal count as one, as does a cluster that can only
    /// be fixed as a whole. Those weaker than 1e-4 of the strongest are left out.
    [[nodiscard]] Resonances fit() const;

    /// The whole state, for a checkpoint. `unpack` throws InputError if the values cannot be from a like object.
    [[nodiscard]] std::vector<double> pack() const;
    void unpack(std::span<const double> packed);

private:
    [[nodiscard]] std::size_t kept() const noexcept { return record_.size() / channels_; }
    void add_interpolated(double t, double weight, std::span<double> sums) const;

    std::size_t channels_;
    std::array<double, 2> band_;
    double step_;
    std::size_t stride_;  ///< steps between the samples of the record
    std::vector<double> taps_;
    double start_ = 0;
    std::vector<double> times_;   ///< of the samples that are still needed
    std::vector<double> recent_;  ///< [sample][channel]: their values
    std::vector<double> record_;  ///< [sample][channel]: filtered and evenly spaced
};

}  // namespace fieldkiln::numerics
