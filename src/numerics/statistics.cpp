#include <fieldkiln/numerics/statistics.hpp>

#include <algorithm>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <fieldkiln/runtime/error.hpp>
#include <limits>
#include <numeric>

namespace fieldkiln::numerics {
namespace {

constexpr double undetermined = std::numeric_limits<double>::quiet_NaN();

/// The vertex of the parabola through the highest point and its neighbours; the point itself at an end.
double vertex(std::span<const double> x, std::span<const double> y) {
    const auto top = static_cast<std::size_t>(std::ranges::max_element(y) - y.begin());
    if (top == 0 || top + 1 == y.size()) return x[top];
    // A parabola's slope midway between two points is that of their chord.
    const double rising = (y[top] - y[top - 1]) / (x[top] - x[top - 1]);
    const double falling = (y[top + 1] - y[top]) / (x[top + 1] - x[top]);
    return std::lerp(std::midpoint(x[top - 1], x[top]), std::midpoint(x[top], x[top + 1]), rising / (rising - falling));
}

}  // namespace

void BlockSeries::add(std::span<const double> sample) {
    const std::span last = std::span(sums_).last(width_);
    for (std::size_t i = 0; i < width_; ++i) last[i] += sample[i];
    if (++in_last_block_ < block_length_) return;
    in_last_block_ = 0;
    if (sums_.size() == max_blocks * width_) {
        for (std::size_t block = 0; block < max_blocks / 2; ++block) {
            for (std::size_t i = 0; i < width_; ++i) {
                sums_[block * width_ + i] = sums_[2 * block * width_ + i] + sums_[(2 * block + 1) * width_ + i];
            }
        }
        sums_.resize(max_blocks / 2 * width_);
        block_length_ *= 2;
    }
    sums_.resize(sums_.size() + width_);
}

std::vector<double> BlockSeries::block_means(std::size_t series, std::size_t first_block) const {
    std::vector<double> means;
    for (std::size_t block = first_block; block < blocks(); ++block) {
        means.push_back(sums_[block * width_ + series] / static_cast<double>(block_length_));
    }
    return means;
}

double BlockSeries::mean(std::size_t series, std::size_t first_block) const {
    double sum = 0;
    for (std::size_t block = first_block; block <= blocks(); ++block) sum += sums_[block * width_ + series];
    return sum / static_cast<double>(samples(first_block));
}

std::size_t BlockSeries::samples(std::size_t first_block) const noexcept {
    return (blocks() - first_block) * block_length_ + in_last_block_;
}

std::vector<double> BlockSeries::pack() const {
    std::vector<double> packed = sums_;
    packed.push_back(static_cast<double>(block_length_));
    packed.push_back(static_cast<double>(in_last_block_));
    return packed;
}

void BlockSeries::unpack(std::span<const double> packed) {
    if (packed.size() < width_ + 2 || (packed.size() - 2) % width_ != 0 || packed.size() > max_blocks * width_ + 2) {
        throw InputError("the stored time averages do not belong to this case");
    }
    sums_.assign(packed.begin(), packed.end() - 2);
    block_length_ = static_cast<std::size_t>(packed[packed.size() - 2]);
    in_last_block_ = static_cast<std::size_t>(packed.back());
}

double correlated_error(const std::vector<std::vector<double>>& chains) {
    const std::size_t length = chains.empty() ? 0 : chains.front().size();
    const auto count = static_cast<double>(length * chains.size());
    if (count < 2) return undetermined;
    double mean = 0;
    for (const auto& chain : chains) mean += std::accumulate(chain.begin(), chain.end(), 0.0) / count;
    const auto covariance = [&](std::size_t lag) {
        double sum = 0;
        for (const auto& chain : chains) {
            for (std::size_t i = lag; i < length; ++i) sum += (chain[i] - mean) * (chain[i - lag] - mean);
        }
        return sum / count;
    };
    // Subtracting the sample's own mean lowers each covariance by the variance sought; `window` counts how often.
    double total = covariance(0);
    double window = 1;
    const std::size_t max_lag = chains.size() > 1 ? length : length / 2;
    for (std::size_t lag = 1; lag < max_lag; ++lag) {
        if (lag % 2 == 0 && covariance(lag) + covariance(lag + 1) <= 0) break;
        total += 2 * covariance(lag);
        window += 2 * (1 - static_cast<double>(lag) / static_cast<double>(length));
    }
    return std::sqrt(std::max(total / (count - window), covariance(0) / (count - 1)));
}

std::optional<Estimate> locate_peak(std::span<const double> x, std::span<const Estimate> y) {
    const auto usable = [](const Estimate& e) { return e.value > 0 && std::isfinite(e.error); };
    const auto top = static_cast<std::size_t>(std::ranges::max_element(y, {}, &Estimate::value) - y.begin());
    if (top == 0 || top + 1 == y.size() || !std::ranges::all_of(y, usable)) return std::nullopt;

    constexpr int draws = 2000;
    boost::random::mt19937 engine;  // Boost's distribution gives the same draws with every standard library
    boost::random::normal_distribution<double> normal;
    std::vector<double> logs(y.size());
    double sum = 0;
    double squares = 0;
    for (int draw = 0; draw < draws; ++draw) {
        for (std::size_t i = 0; i < y.size(); ++i)
            logs[i] = std::log(y[i].value) + normal(engine) * y[i].error / y[i].value;
        const double shift = vertex(x, logs) - x[top];
        sum += shift / draws;
        squares += shift * shift / draws;
    }
    // The peak's shape between the points is unknown: add the variance of a position anywhere within one spacing.
    const double spacing = (x[top + 1] - x[top - 1]) / 2;
    return Estimate{x[top] + sum, std::sqrt(squares - sum * sum + spacing * spacing / 12)};
}

}  // namespace fieldkiln::numerics
