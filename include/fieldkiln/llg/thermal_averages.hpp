#pragma once

#include <fieldkiln/llg/observation.hpp>
#include <fieldkiln/numerics/statistics.hpp>

namespace fieldkiln::llg {

/// Averages over time and replicas at one temperature; m is the sample's mean magnetisation.
struct ThermalResult {
    double temperature = 0;
    std::array<numerics::Estimate, 3> m;
    numerics::Estimate abs_m;
    numerics::Estimate susceptibility;  ///< mu0 Ms V (<m^2> - <|m|>^2) / (kB T), m/A
    numerics::Estimate binder;          ///< 1 - <m^4> / (3 <m^2>^2)
    double independent_samples = 0;     ///< of |m|; of m for a single cell
};

/// Collects the mean magnetisation of a batch, laid out [temperature][replica], in bounded memory.
class ThermalAverages {
public:
    /// `temperatures` are the user's, before any rescaling of the noise.
    ThermalAverages(const Model& model, std::vector<double> temperatures);

    void add(std::span<const Observation> systems);

    /// With `skip_first_half`, about half of the samples are taken to be the approach to equilibrium.
    /// Empty if there are no samples.
    [[nodiscard]] std::vector<ThermalResult> results(bool skip_first_half) const;

    /// For checkpoints.
    [[nodiscard]] numerics::BlockSeries& series() noexcept { return series_; }
    [[nodiscard]] const numerics::BlockSeries& series() const noexcept { return series_; }

private:
    [[nodiscard]] ThermalResult result_at(std::size_t temperature, std::size_t first_block) const;

    std::vector<double> temperatures_;
    std::size_t replicas_;
    bool lone_spin_;
    double moment_;  ///< mu0 Ms V of the whole sample
    numerics::BlockSeries series_;
    std::vector<double> sample_;
};

/// The temperature at which the susceptibility peaks. Nothing unless the peak lies inside the range of temperatures
/// and the order is lost across that range, which tells a transition from noise.
[[nodiscard]] std::optional<numerics::Estimate> curie_temperature(std::vector<ThermalResult> results);

}  // namespace fieldkiln::llg
