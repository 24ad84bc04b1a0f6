// Averages of correlated time series, and what follows from them, with standard errors.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace fieldkiln::numerics {

/// A value and its standard error. Either is NaN where the data do not determine it.
struct Estimate {
    double value = 0;
    double error = 0;
};

/// Several time series of any length in bounded memory: means over equal blocks, which merge in pairs when there are
/// `max_blocks` of them.
class BlockSeries {
public:
    static constexpr std::size_t max_blocks = 256;

    /// `width` values arrive with each sample.
    explicit BlockSeries(std::size_t width) : width_(width), sums_(width) {}

    void add(std::span<const double> sample);

    /// The number of complete blocks.
    [[nodiscard]] std::size_t blocks() const noexcept { return sums_.size() / width_ - 1; }
    /// The means of one series over each complete block from `first_block` on.
    [[nodiscard]] std::vector<double> block_means(std::size_t series, std::size_t first_block) const;
    /// Its mean over those blocks and the incomplete one after them.
    [[nodiscard]] double mean(std::size_t series, std::size_t first_block) const;
    [[nodiscard]] std::size_t samples(std::size_t first_block) const noexcept;

    /// The whole state, for a checkpoint. `unpack` throws if the values cannot be from a series of this width.
    [[nodiscard]] std::vector<double> pack() const;
    void unpack(std::span<const double> packed);

private:
    std::size_t width_;
    std::size_t block_length_ = 1;
    std::size_t in_last_block_ = 0;
    std::vector<double> sums_;  ///< [block][series]; the last block is incomplete
};

/// The standard error of the mean over independent chains of equal length, each correlated in time. The
/// autocovariance about the common mean is summed while pairs of lags stay positive (Geyer, Statist. Sci. 7, 1992), so
/// chains that disagree widen the error. NaN for fewer than two values.
[[nodiscard]] double correlated_error(const std::vector<std::vector<double>>& chains);

/// Where a positive curve peaks: the vertex of a parabola through log y at the highest point and its two neighbours,
/// averaged over seeded redraws of y within its errors. Nothing if the highest point is an end of the range.
/// `x` is increasing.
[[nodiscard]] std::optional<Estimate> locate_peak(std::span<const double> x, std::span<const Estimate> y);

}  // namespace fieldkiln::numerics
