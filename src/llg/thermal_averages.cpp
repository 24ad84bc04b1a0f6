#include <fieldkiln/llg/thermal_averages.hpp>

#include <algorithm>
#include <limits>

namespace fieldkiln::llg {
namespace {

/// The series kept for each system: the three components of m, then |m|, m^2 and m^4.
constexpr std::size_t first_power = 3;
constexpr std::size_t second_power = 4;
constexpr std::size_t fourth_power = 5;
constexpr std::size_t series_per_system = 6;

using PerSeries = std::array<double, series_per_system>;

}  // namespace

ThermalAverages::ThermalAverages(const Model& model, std::vector<double> temperatures)
    : temperatures_(std::move(temperatures)),
      replicas_(model.systems() / temperatures_.size()),
      lone_spin_(model.grid.count() == 1),
      moment_(mu0 * model.material.saturation * model.grid.cell_volume() * model.grid.weight()),
      series_(series_per_system * model.systems()) {}

void ThermalAverages::add(std::span<const Observation> systems) {
    sample_.clear();
    for (const Observation& seen : systems) {
        const double square = dot(seen.m, seen.m);
        sample_.insert(sample_.end(), {seen.m[0], seen.m[1], seen.m[2], std::sqrt(square), square, square * square});
    }
    series_.add(sample_);
}

std::vector<ThermalResult> ThermalAverages::results(bool skip_first_half) const {
    std::vector<ThermalResult> all;
    for (std::size_t i = 0; i < temperatures_.size() && series_.blocks() > 0; ++i) {
        all.push_back(result_at(i, skip_first_half ? series_.blocks() / 2 : 0));
    }
    return all;
}

ThermalResult ThermalAverages::result_at(std::size_t temperature, std::size_t first_block) const {
    const auto series_of = [&](std::size_t replica, std::size_t q) {
        return (temperature * replicas_ + replica) * series_per_system + q;
    };
    PerSeries mean{};
    for (std::size_t replica = 0; replica < replicas_; ++replica) {
        for (std::size_t q = 0; q < series_per_system; ++q) {
            mean[q] += series_.mean(series_of(replica, q), first_block) / static_cast<double>(replicas_);
        }
    }
    // To first order, the error of a function of the means is that of the series weighted by its gradient.
    const auto estimate = [&](double value, std::initializer_list<std::pair<std::size_t, double>> gradient) {
        std::vector<std::vector<double>> chains(replicas_, std::vector<double>(series_.blocks() - first_block));
        for (std::size_t replica = 0; replica < replicas_; ++replica) {
            for (const auto& [q, slope] : gradient) {
                const auto blocks = series_.block_means(series_of(replica, q), first_block);
                for (std::size_t i = 0; i < blocks.size(); ++i) chains[replica][i] += slope * (blocks[i] - mean[q]);
            }
        }
        return numerics::Estimate{value, numerics::correlated_error(chains)};
    };

    ThermalResult result{.temperature = temperatures_[temperature]};
    for (std::size_t c = 0; c < 3; ++c) result.m[c] = estimate(mean[c], {{c, 1}});
    const double m1 = mean[first_power];
    const double m2 = mean[second_power];
    const double m4 = mean[fourth_power];
    const double variance = std::max(m2 - m1 * m1, 0.0);
    constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
    const double response = result.temperature > 0 ? moment_ / (boltzmann * result.temperature) : undefined;
    result.abs_m = estimate(m1, {{first_power, 1}});
    result.susceptibility =
        estimate(response * variance, {{second_power, response}, {first_power, -2 * m1 * response}});
    result.binder = estimate(1 - m4 / (3 * m2 * m2),
                             {{fourth_power, -1 / (3 * m2 * m2)}, {second_power, 2 * m4 / (3 * m2 * m2 * m2)}});
    // A lone spin's |m| never varies, so there its direction tells how many samples are independent.
    const Vector m{mean[0], mean[1], mean[2]};
    const Vector m_error{result.m[0].error, result.m[1].error, result.m[2].error};
    const double samples =
        lone_spin_ ? (m2 - dot(m, m)) / dot(m_error, m_error) : variance / (result.abs_m.error * result.abs_m.error);
    result.independent_samples = result.temperature > 0 ? samples : undefined;
    return result;
}

std::optional<numerics::Estimate> curie_temperature(std::vector<ThermalResult> results) {
    std::erase_if(results, [](const ThermalResult& result) { return result.temperature == 0; });
    std::ranges::sort(results, {}, &ThermalResult::temperature);
    if (results.empty() || results.back().abs_m.value > 0.75 * results.front().abs_m.value) return std::nullopt;
    std::vector<double> temperatures;
    std::vector<numerics::Estimate> susceptibilities;
    for (const ThermalResult& result : results) {
        temperatures.push_back(result.temperature);
        susceptibilities.push_back(result.susceptibility);
    }
    return numerics::locate_peak(temperatures, susceptibilities);
}

}  // namespace fieldkiln::llg
