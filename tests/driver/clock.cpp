#include <cmath>
#include <fieldkiln/driver/clock.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::driver;

namespace {

struct History {
    std::vector<double> steps;
    std::vector<double> rows;
};

History run(Clock clock, const Cadence& cadence) {
    History history;
    for (;; history.steps.push_back(clock.advance())) {
        if (const auto time = clock.due(cadence)) history.rows.push_back(*time);
        if (clock.finished()) return history;
    }
}

}  // namespace

TEST_CASE("Rows fall exactly on multiples, no step is longer than dt, and the steps add up to the end") {
    test::Random random(13);
    for (int trial = 0; trial < 500; ++trial) {
        const double dt = 1e-14 * random.real(0.5, 2);
        const double period = dt * (random.coin() ? static_cast<double>(random.integer(1, 9)) : random.real(0.3, 9));
        const auto whole = static_cast<double>(random.integer(0, 30));
        const double end = period * (whole + (random.coin() ? 0 : random.real(0.1, 0.9)));
        const Cadence rows{period};
        const Clock clock({dt, end}, {rows});
        const History history = run(clock, rows);

        REQUIRE(history.rows.size() == static_cast<std::size_t>(whole) + 1);
        for (std::size_t i = 0; i < history.rows.size(); ++i)
            REQUIRE(history.rows[i] == static_cast<double>(i) * period);
        double total = 0;
        for (const double step : history.steps) {
            REQUIRE((step > 1e-6 * dt && step <= dt));
            total += step;
        }
        REQUIRE_THAT(total, WithinRel(end, 1e-12));
        REQUIRE(clock.total_steps() == static_cast<double>(history.steps.size()));
    }
}

TEST_CASE("A clock restored before its end goes on as one that had the later end all along") {
    test::Random random(14);
    for (int trial = 0; trial < 300; ++trial) {
        const std::vector<Cadence> cadences{{random.real(0.5, 7)}, {random.real(3, 20)}};
        Clock early({1, random.real(0, 40)}, cadences);
        std::vector<double> steps;
        while (!early.finished() && !early.end_cuts_step()) steps.push_back(early.advance());

        Clock late({1, 50}, cadences);
        const History unbroken = run(late, cadences[0]);
        late.restore(early.state());
        const History rest = run(late, cadences[0]);
        steps.insert(steps.end(), rest.steps.begin(), rest.steps.end());
        REQUIRE(steps == unbroken.steps);
    }
}

TEST_CASE("Without a period, output comes every so many steps and at the end") {
    const Cadence cadence{.stride = 4};
    CHECK(run(Clock({.dt = 1, .steps = 10}, {cadence}), cadence).rows == std::vector<double>{0, 4, 8, 10});
    CHECK(run(Clock({.dt = 1, .end = 8.5}, {cadence}), cadence).rows == std::vector<double>{0, 4, 8, 8.5});
    CHECK(run(Clock({.dt = 1, .end = 3}, {{0.0}}), {0.0}).rows.empty());
}

TEST_CASE("Rounding adds no step in ten million") {
    Clock clock({1e-14, 1e-7}, {{1e-12}});
    while (!clock.finished()) clock.advance();
    CHECK(clock.state().steps == 10'000'000);
}
