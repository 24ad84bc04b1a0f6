#include <fieldkiln/numerics/resonances.hpp>

#include <cmath>
#include <numbers>

#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using numerics::Resonance;
using numerics::ResonanceFit;

namespace {

constexpr std::size_t channels = 6;

/// Each mode has random phases, and a random share of its amplitude in each channel.
struct Signal {
    Signal(const std::vector<Resonance>& resonances, test::Random& random) : modes(resonances) {
        for (const Resonance& mode : modes) {
            double norm = 0;
            std::array<double, channels> share{};
            for (double& value : share) norm = std::hypot(norm, value = random.real(-1, 1));
            for (const double value : share) parts.push_back({mode.amplitude * value / norm, random.real(0, 7)});
        }
    }

    [[nodiscard]] std::array<double, channels> at(double t) const {
        std::array<double, channels> values{};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Resonance& mode = modes[i / channels];
            values[i % channels] += parts[i][0] * std::exp(-mode.decay_rate * t) *
                                    std::cos(2 * std::numbers::pi * mode.frequency * t + parts[i][1]);
        }
        for (double& value : values) value = single ? static_cast<float>(value) : value;
        return values;
    }

    [[nodiscard]] numerics::Resonances fit(std::array<double, 2> band, double step, double end) const {
        ResonanceFit fitter(channels, band, step);
        for (int n = 0; n * step < end; ++n) fitter.add(n * step, at(n * step));
        return fitter.fit();
    }

    std::vector<Resonance> modes;
    std::vector<std::array<double, 2>> parts;
    bool single = false;
};

/// The tolerance is relative to the frequency, for the decay rate too.
void check_modes(const numerics::Resonances& result, const std::vector<Resonance>& expected, double tolerance) {
    CHECK(result.complete);
    REQUIRE(result.found.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const double frequency = expected[i].frequency;
        CHECK_THAT(result.found[i].frequency, WithinRel(frequency, tolerance));
        CHECK_THAT(result.found[i].decay_rate, WithinAbs(expected[i].decay_rate, 7 * tolerance * frequency));
        CHECK_THAT(result.found[i].amplitude, WithinRel(expected[i].amplitude, 1e3 * tolerance));
    }
}

}  // namespace

TEST_CASE("Random modes are found at any scale, beside an offset and strong modes outside the band", "[numerics]") {
    const int seed = GENERATE(range(0, 16));
    CAPTURE(seed);
    test::Random random(seed);
    const double f = std::pow(10.0, random.real(-3, 16));
    const double size = std::pow(10.0, random.real(-20, 20));
    std::vector<Resonance> inside;
    for (double at = 1 + random.real(0.01, 0.3); at < 1.99; at += random.real(0.08, 0.4))
        inside.push_back({at * f, random.coin() ? 0 : random.real(0, 0.3) * f, size * random.real(0.05, 1)});
    std::vector<Resonance> all = inside;
    all.insert(all.end(), {{0, 0, 100 * size}, {0, 0.2 * f, size}, {0.8 * f, 0, 10 * size}, {2.2 * f, 0, 10 * size}});
    all.push_back({random.real(3, 40) * f, 0, 10 * size});
    Signal signal(all, random);
    signal.single = seed % 2 == 1;
    check_modes(signal.fit({f, 2 * f}, random.real(0.002, 0.01) / f, random.real(15, 40) / f), inside,
                signal.single ? 1e-5 : 1e-7);
}

TEST_CASE("A long signal gives crowded modes and one that has long since faded", "[numerics]") {
    test::Random random(1);
    std::vector<Resonance> modes;
    for (double f = 1.003; f < 2; f += random.real(0.02, 0.05)) modes.push_back({f, random.real(0, 1e-3), 1});
    modes.push_back({2.5, 0.6, 1});
    check_modes(Signal(modes, random).fit({1, 3}, 0.02, 250), modes, 1e-5);
}

TEST_CASE("Modes that the signal cannot tell apart count as one, and others do not", "[numerics]") {
    test::Random random(2);
    const double split = GENERATE(0.0, 1e-10, 1e-8, 1e-6, 1e-5);
    const Signal signal({{1.3 - split, 0, 1}, {1.3, 0, 1}, {1.3 + split, 0, 1}, {1.6, 0, 1}, {1.602, 0, 1}}, random);
    const auto [found, complete] = signal.fit({1, 2}, 0.01, 20);
    CHECK(complete);
    REQUIRE(found.size() == 3);
    CHECK_THAT(found[0].frequency, WithinAbs(1.3, 1e-8 + split));
    CHECK_THAT(found[1].frequency, WithinAbs(1.6, 1e-7));
    CHECK_THAT(found[2].frequency, WithinAbs(1.602, 1e-7));
}

TEST_CASE("A fit of damped modes has them all, or says that it has not", "[numerics]") {
    const int seed = GENERATE(range(0, 12));
    CAPTURE(seed);
    test::Random random(seed);
    const double decay = random.real(0.3, 1.5);
    const double gap = random.real(0.06, 0.3);
    std::vector<Resonance> modes;
    for (double f = 1.05; f < 1.95; f += gap * random.real(0.5, 1.5)) modes.push_back({f, decay, random.real(0.1, 1)});
    Signal signal(modes, random);
    signal.single = true;
    const auto [found, complete] = signal.fit({1, 2}, 0.02, random.real(20, 150));
    CHECK((!complete || found.size() == modes.size()));
    CHECK((complete || gap < 0.2));
}

TEST_CASE("What is left of a damped mode is not taken for another", "[numerics]") {
    const int seed = GENERATE(range(0, 10));
    CAPTURE(seed);
    test::Random random(seed);
    const double decay = random.real(0.24, 0.4);
    std::vector<Resonance> modes{{0, 0, 100}};
    for (int i = 0; i < 13; ++i) modes.push_back({0.61 + 0.15 * i, decay, random.real(0.3, 1)});
    Signal signal(modes, random);
    signal.single = true;
    CHECK(signal.fit({1, 2}, 0.02, random.real(30, 39) / decay).found.size() == 7);
}

TEST_CASE("A damped cluster is found however long the signal is", "[numerics]") {
    test::Random random(5);
    std::vector<Resonance> modes(9);
    for (Resonance& mode : modes) mode = {1.5 + random.real(-1e-3, 1e-3), random.real(0.095, 0.105), 1};
    const auto found = Signal(modes, random).fit({1, 2}, 0.02, GENERATE(15, 25, 40, 60, 100, 160, 250)).found;
    REQUIRE_FALSE(found.empty());
    const Resonance strongest = std::ranges::max(found, {}, &Resonance::amplitude);
    CHECK_THAT(strongest.frequency, WithinAbs(1.5, 2e-3));
    CHECK_THAT(strongest.decay_rate, WithinAbs(0.1, 0.01));
}

TEST_CASE("Unequal steps do not matter, and a restored fit goes on bit for bit", "[numerics]") {
    test::Random random(3);
    const std::vector<Resonance> modes{{1.2, 0.05, 1}, {1.7, 0, 0.1}};
    const Signal signal(modes, random);
    ResonanceFit whole(channels, {1, 2}, 0.01);
    ResonanceFit broken = whole;
    for (double t = 0; t < 15; t += random.coin() ? 0.01 : 0.01 * std::pow(10.0, random.real(-8, 0))) {
        whole.add(3 + t, signal.at(t));
        broken.add(3 + t, signal.at(t));
        if (random.integer(0, 100) > 0) continue;
        const std::vector<double> packed = broken.pack();
        broken = ResonanceFit(channels, {1, 2}, 0.01);
        broken.unpack(packed);
    }
    check_modes(whole.fit(), modes, 1e-7);
    CHECK(broken.pack() == whole.pack());
    CHECK_THROWS(broken.unpack(std::vector<double>{0, 5, 1}));
}

TEST_CASE("Silence, noise and a signal that is too short give no modes", "[numerics]") {
    test::Random random(4);
    check_modes(Signal({}, random).fit({1, 2}, 0.01, 20), {}, 0);
    check_modes(Signal({{0, 0, 1}, {5, 0, 1}}, random).fit({1, 2}, 0.01, 20), {}, 0);
    const auto brief = Signal({{1.5, 0, 1}}, random).fit({1, 2}, 0.01, 0.5);
    CHECK(brief.found.empty());
    CHECK_FALSE(brief.complete);

    ResonanceFit noisy(channels, {1, 2}, 0.01);
    std::array<double, channels> values{};
    for (int n = 0; n < 3000; ++n) {
        for (double& value : values) value = random.real(-1, 1);
        noisy.add(0.01 * n, values);
    }
    CHECK(noisy.fit().found.empty());
    CHECK_FALSE(noisy.fit().complete);
}
