#include <cmath>
#include <fieldkiln/numerics/statistics.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::numerics;

TEST_CASE("A block series keeps the exact mean in bounded memory, and survives packing") {
    test::Random random(6);
    for (int trial = 0; trial < 20; ++trial) {
        const std::size_t count = random.integer(1, 5000);
        const std::size_t pause = random.integer(0, count - 1);
        BlockSeries series(2);
        for (std::size_t i = 0; i < count; ++i) {
            if (i == pause) {
                const auto packed = series.pack();
                series = BlockSeries(2);
                series.unpack(packed);
            }
            series.add(std::array{static_cast<double>(i), 1.0});
        }
        CHECK(series.blocks() < BlockSeries::max_blocks);
        CHECK(series.samples(0) == count);
        CHECK(series.mean(0, 0) == static_cast<double>(count - 1) / 2);
        CHECK(series.mean(1, series.blocks() / 2) == 1);
    }
}

TEST_CASE("The error of a correlated mean matches that of a first-order autoregression") {
    const double rho = GENERATE(0.0, 0.9, 0.995);
    constexpr int samples = 20'000;
    constexpr int trials = 100;
    test::Random random(7);
    double mean_square = 0;
    for (int trial = 0; trial < trials; ++trial) {
        BlockSeries series(1);
        double x = 0;
        for (int i = 0; i < samples; ++i) series.add(std::array{x = rho * x + random.real(-1, 1)});
        mean_square += std::pow(correlated_error({series.block_means(0, 0)}), 2) / trials;
    }
    // The innovations have variance 1/3. One estimate is good to 25 %, and the estimator errs on the large side.
    CHECK_THAT(std::sqrt(mean_square), WithinRel(std::sqrt(1.0 / 3 / samples) / (1 - rho), 0.12));
}

TEST_CASE("Chains that never mix count as one sample each") {
    const std::vector<std::vector<double>> chains{std::vector(50, 1.0), std::vector(50, 2.0), std::vector(50, 6.0)};
    CHECK_THAT(correlated_error(chains), WithinRel(std::sqrt(7.0 / 3), 1e-12));
    CHECK(std::isnan(correlated_error({{1.0}})));
}

TEST_CASE("A Gaussian's peak is found between uneven points, and not at the end of the range") {
    const std::vector<double> x{0, 1, 1.5, 2.5, 4};
    const auto curve = [&](double centre, double relative_error) {
        std::vector<Estimate> y;
        y.reserve(x.size());
        for (const double at : x)
            y.push_back({std::exp(-std::pow(at - centre, 2)), relative_error * std::exp(-std::pow(at - centre, 2))});
        return locate_peak(x, y);
    };
    const Estimate sharp = curve(1.7, 0).value_or(Estimate{});
    CHECK_THAT(sharp.value, WithinAbs(1.7, 1e-12));
    CHECK(curve(1.7, 0.5).value_or(Estimate{}).error > 1.3 * sharp.error);
    CHECK_FALSE(curve(4.2, 0));
}
