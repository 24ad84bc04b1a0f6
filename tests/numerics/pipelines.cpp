#include <fieldkiln/numerics/noise.hpp>
#include <fieldkiln/numerics/predictor_corrector.hpp>
#include <fieldkiln/numerics/weighted_sum.hpp>

#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/random.hpp"
#include "support/reference_noise.hpp"

using namespace fieldkiln;
using namespace fieldkiln::numerics;
using runtime::Buffer;

TEMPLATE_TEST_CASE("Weighted sums cover the owned range alone, and arrive late and in order", "[small]", float,
                   double) {
    using Real = TestType;
    runtime::Device& device = test::device_as(GENERATE(false, true));
    constexpr std::size_t begin = 3;
    constexpr std::size_t end = 4507;
    // Small whole numbers, so that every order of adding gives the same sum. The ghosts would spoil it.
    test::Random random(5);
    std::vector<Real> host(end + 2, std::numeric_limits<Real>::quiet_NaN());
    Real total = 0;
    for (std::size_t i = begin; i < end; ++i) total += host[i] = static_cast<Real>(random.integer(0, 9));
    Buffer<Real> values(device, "values", host.size());
    Buffer<Real> weights(device, "weights", host.size());
    values.upload(host);

    WeightedSum<Real> sum(device, begin, end);
    std::vector<Real> received;
    for (const Real weight : {Real{1}, Real{-2}, Real{0.5}}) {
        weights.fill(weight);
        sum.record(values, weights, [&](Real result) { received.push_back(result); });
    }
    CHECK(received.empty());
    sum.flush();
    CHECK(received == std::vector<Real>{total, -2 * total, total / 2});
}

TEST_CASE("A long single-precision sum keeps its digits, through many batches") {
    runtime::Device& device = test::device_as(GENERATE(false, true));
    constexpr std::size_t count = 1'000'003;
    Buffer<float> values(device, "values", count);
    Buffer<float> weights(device, "weights", count);
    values.fill(0.1F);
    weights.fill(1);
    WeightedSum<float> sum(device, 0, count);
    std::vector<float> received;
    for (int i = 0; i < 600; ++i) sum.record(values, weights, [&](float result) { received.push_back(result); });
    sum.flush();
    CHECK(received == std::vector<float>(600, received.front()));
    CHECK_THAT(received.front(), WithinRel(count * double{0.1F}, 1e-6));  // adding one by one is 1 % off
}

TEMPLATE_TEST_CASE("Heun's method is exact for a linear rate and follows its amplification factor", "[small]", float,
                   double) {
    using Real = TestType;
    runtime::Device& device = test::device();
    constexpr std::size_t count = 263;
    Buffer<Real> y(device, "y", count);
    PredictorCorrector<Real> scheme(device, count);

    // Every value here is exact in binary.
    y.fill(1);
    scheme.step(y, 0, 0.5,
                [](Buffer<Real>& rate, const Buffer<Real>&, double t) { rate.fill(static_cast<Real>(2 + 8 * t)); });
    CHECK(y.download() == std::vector<Real>(count, 3));  // 1 + 2t + 4t^2
    scheme.step(y, 0, 0.5,
                [](Buffer<Real>& rate, const Buffer<Real>& state, double) { rate.copy_from(state, 0, 0, count); });
    CHECK(y.download() == std::vector<Real>(count, 3 * 1.625));  // 1 + h + h^2 / 2
    CHECK_THAT(heun_gain(0.1, 0), WithinRel(std::sqrt(1 + 1e-4 / 4), 1e-15));
}

TEMPLATE_TEST_CASE("Noise is Philox4x32-10 through Box-Muller, for 64-bit seeds, steps and ids", "[small]", float,
                   double) {
    runtime::Device& device = test::device_as(GENERATE(false, true));
    constexpr std::uint64_t seed = 0x123456789ABCDEF;
    constexpr std::uint64_t step = 0x500000007;
    constexpr std::uint64_t first_id = 0xFFFFFFF0;
    Buffer<TestType> values(device, "noise", 403);
    GaussianNoise<TestType>(device, seed).fill(values, step, first_id);
    const auto noise = values.download();
    for (std::size_t i = 0; i < noise.size(); ++i) {
        REQUIRE_THAT(noise[i], WithinAbs(test::reference_noise(seed, step, first_id + i / 4)[i % 4], 5e-6));
    }
}

TEST_CASE("Noise is accurate over a million draws, has a normal law, and no memory of the step before") {
    runtime::Device& device = test::device();
    constexpr std::size_t count = 1 << 20;
    Buffer<float> values(device, "noise", count);
    GaussianNoise<float> noise(device, 9);
    noise.fill(values, 1);
    const auto earlier = values.download();
    noise.fill(values, 2);
    const auto x = values.download();
    std::array<double, 4> means{};
    double worst = 0;
    for (std::size_t i = 0; i < count; ++i) {
        means[0] += double{x[i]} / count;
        means[1] += std::pow(x[i], 2) / count;
        means[2] += std::pow(x[i], 4) / count;
        means[3] += double{x[i]} * earlier[i] / count;
        // A hardware logarithm has an absolute error, which shows in the rare deviates of tiny radius.
        const double radius = std::hypot(x[i], x[i ^ 1U]);
        worst = std::max(worst, std::abs(x[i] - test::reference_noise(9, 2, i / 4)[i % 4]) * std::min(radius, 1.0));
    }
    const double four_sigma = 4 / std::sqrt(count);
    CHECK(worst < 1e-5);
    CHECK_THAT(means[0], WithinAbs(0, four_sigma));
    CHECK_THAT(means[1], WithinAbs(1, four_sigma * std::sqrt(2)));
    CHECK_THAT(means[2], WithinAbs(3, four_sigma * std::sqrt(96)));
    CHECK_THAT(means[3], WithinAbs(0, four_sigma));
}
