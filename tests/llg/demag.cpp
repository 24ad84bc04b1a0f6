// The convolution against a direct sum, under every way of sharing it out.
#include <fieldkiln/llg/stepper.hpp>

#include "plain_magnet.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

namespace {

using Sizes = std::array<std::size_t, 3>;

/// With the plan for a device that `describe` has altered.
template <class Real>
DemagPlan check_convolution(const Grid& grid, const std::function<void(runtime::DeviceInfo&)>& describe,
                            std::size_t chunk = SIZE_MAX, std::size_t systems = 2) {
    runtime::DeviceInfo info = test::device_as(false).info();
    describe(info);
    DemagPlan plan = plan_demag(grid, systems, info, runtime::precision_of<Real>);
    plan.chunk = plan.in_place() ? plan.chunk : std::min(chunk, plan.chunk);
    if (plan.rows.parts == 1) plan.groups_in_flight = 3;
    CAPTURE(grid.cells, grid.periodic, info.gpu, plan.rows.radices, plan.columns.radices, plan.product.radices,
            plan.tile);
    const Layout layout{.axes = plan.axes, .owned = plan.grid.cells, .systems = systems, .joined = true};
    Demag<Real> demag(test::device(), plan, 8e5);
    Magnetisation<Real> m(test::device(), layout);
    Magnetisation<Real> h(test::device(), layout);
    h.fill({std::nan(""), std::nan(""), std::nan("")});

    test::Random random(grid.count());
    const test::PlainMagnet plain({.grid = grid, .regions = {{Parameters(Material{.saturation = 8e5})}}});
    test::State all;
    test::State expected;
    for (std::size_t system = 0; system < systems; ++system) {
        const test::State state = plain.random_state(random);
        all.insert(all.end(), state.begin(), state.end());
        std::ranges::copy(plain.demag_field(state), std::back_inserter(expected));
    }
    m.upload(test::to_values<Real>(all));
    demag.apply(h[0], m[0], runtime::Buffer<Real>(test::device(), "none", 0));
    // The direct sum's tensor has its axes in another order, and so a rounding of its own.
    CHECK(test::relative_error(test::to_state(h.download()), expected) <
          50 * std::numeric_limits<Real>::epsilon() + 1e-13);
    return plan;
}

void as_cpu(runtime::DeviceInfo& /*info*/) {}

auto as_gpu(std::size_t local_memory, std::size_t max_group) {
    return [=](runtime::DeviceInfo& info) {
        info.gpu = true;
        info.nvidia_generation = 0;
        info.compute_units = 4;
        info.local_memory = local_memory;
        info.max_group = max_group;
    };
}

Grid grid_of(const Sizes& cells, const std::array<bool, 3>& periodic = {}) {
    return {cells, {2e-9, 3e-9, 5e-9}, periodic};
}

void check_random_grids(std::uint64_t seed, int count) {
    test::Random random(seed);
    for (int i = 0; i < count; ++i) {
        Grid grid = grid_of({});
        for (std::size_t room = 1500; const std::size_t axis : {i % 3, (i + 2) % 3, (i + 1) % 3}) {
            grid.cells[axis] = random.integer(1, std::min<std::size_t>(room, room == 1500 ? 150 : 25));
            grid.periodic[axis] = random.integer(0, 2) == 0;
            room /= grid.cells[axis];
        }
        if (i % 2 == 0) {
            check_convolution<double>(grid, as_cpu, 2);
        } else {
            check_convolution<float>(grid, as_gpu(32 << 10, 256));
        }
    }
}

}  // namespace

TEST_CASE("The convolution is the direct sum on chosen grids") {
    check_convolution<double>(grid_of({1, 1, 1}), as_cpu);
    check_convolution<float>(grid_of({1, 1, 397}, {true, false, false}), as_cpu);
    check_convolution<double>(grid_of({13, 6, 12}, {true, true, true}), as_cpu, 1);
    check_convolution<float>(grid_of({37, 29, 1}), as_gpu(32 << 10, 256));
}

TEST_CASE("Periodic rows, of which about half the spectrum is kept, give the direct sum") {
    check_convolution<double>(grid_of({28, 14, 1}, {true, true, false}), as_cpu);  // the first radix is odd
    check_convolution<float>(grid_of({6, 128, 1}, {true, true, false}), as_gpu(32 << 10, 256));
}

TEST_CASE("Every length of a periodic row gives the direct sum", "[.long]") {
    for (const std::size_t n :
         {2, 4, 6, 12, 14, 18, 20, 24, 30, 32, 36, 40, 48, 50, 54, 56, 64, 90, 96, 98, 120, 196, 200, 250, 384, 512}) {
        check_convolution<double>(grid_of({n, 2, 1}, {true, false, false}), as_cpu);
        check_convolution<float>(grid_of({n, 2, 2}, {true, true, n % 4 == 0}), as_gpu(n % 3 == 0 ? 512 : 32 << 10, 64));
    }
}

TEST_CASE("Odd periodic axes give the direct sum", "[.long]") {
    for (const auto& cells : {Sizes{63, 45, 1}, {27, 25, 5}, {15, 9, 7}, {75, 35, 1}, {81, 81, 1}, {21, 21, 15}}) {
        check_convolution<double>(grid_of(cells, {true, true, true}), as_cpu);
        check_convolution<float>(grid_of(cells, {true, true, true}), as_gpu(32 << 10, 64));
    }
}

TEST_CASE("Periodic rows and columns of a prime length give the direct sum in place", "[small]") {
    // With one system, the last row has no partner.
    const auto plan = check_convolution<float>(grid_of({13, 11, 3}, {true, true, true}), as_gpu(32 << 10, 32), 1, 1);
    CHECK((plan.rows.chirp && plan.columns.chirp && plan.in_place()));
}

TEST_CASE("A thick periodic grid of prime lengths gives the direct sum in vectors") {
    const auto plan = check_convolution<double>(grid_of({19, 17, 17}, {true, true, false}), as_cpu, 2);
    CHECK((plan.rows.chirp && plan.columns.chirp));
}

TEST_CASE("Every length of a chirp gives the direct sum", "[.long]") {
    const auto gpu = as_gpu(48 << 10, 64);
    // An even length has a frequency that mirrors itself.
    for (const std::size_t n : {11, 13, 22, 26, 43, 44, 66, 127, 129, 172, 257, 1009}) {
        CHECK(check_convolution<float>(grid_of({n, 3, 1}, {true, true, false}), gpu).rows.chirp);
        CHECK(check_convolution<double>(grid_of({n, 2, 2}, {true, n % 2 == 1, true}), gpu).rows.chirp);
    }
    for (const std::size_t n : {11, 22, 23, 26, 37})
        CHECK(check_convolution<float>(grid_of({40, n, 2}, {n % 2 == 0, true, true}), gpu).columns.chirp);
    CHECK(check_convolution<double>(grid_of({17, 13, 11}, {true, true, true}), gpu).columns.chirp);
    CHECK(check_convolution<double>(grid_of({19, 17, 17}, {true, true, true}), as_cpu, 1, 1).rows.chirp);
    CHECK(check_convolution<float>(grid_of({17, 22, 22}, {true, true, true}), as_cpu, 1).columns.chirp);
    CHECK_FALSE(check_convolution<float>(grid_of({331, 2, 1}, {true, true, false}), as_gpu(512, 8)).rows.chirp);
}

TEST_CASE("The convolution is the direct sum on random grids") { check_random_grids(11, 2); }

TEST_CASE("The convolution is the direct sum on many random grids", "[.long]") { check_random_grids(12, 60); }

TEST_CASE("The convolution needs neither local memory nor large groups", "[small]") {
    check_convolution<float>(grid_of({21, 11, 1}), as_gpu(512, 8));
    CHECK(check_convolution<float>(grid_of({331, 1, 1}), as_gpu(512, 8)).rows.launches() > 2);
    check_convolution<float>(grid_of({33, 32, 1}), as_gpu(1024, 4));  // several blocks held by each work-item
    check_convolution<float>(grid_of({11, 10, 9}), as_gpu(32 << 10, 32), 1);
    CHECK(check_convolution<float>(grid_of({25, 21, 3}, {true, true, true}), as_gpu(32 << 10, 32)).in_place());
}

TEST_CASE("Any length has a transform that is not much longer") {
    test::Random random(5);
    for (int i = 0; i < 300; ++i) {
        const auto n = static_cast<std::size_t>(std::exp(random.real(0, 16)));
        for (const std::size_t largest : {8, 20}) {
            const numerics::FftShape shape{
                numerics::choose_radices({.shortest = n, .largest_radix = largest, .largest_last = 8})};
            CAPTURE(n, shape.radices);
            REQUIRE(shape.length() >= n);
            REQUIRE(shape.length() <= n + n / 3 + 2);
        }
    }
}

TEST_CASE("A periodic axis with no prime factor above 7 is not padded") {
    for (const bool gpu : {false, true}) {
        runtime::DeviceInfo info = test::device_as(false).info();
        if (gpu) as_gpu(48 << 10, 1024)(info);
        for (const std::size_t n : {2, 3, 5, 7, 14, 25, 30, 49, 63, 98, 125, 210, 343, 375}) {
            const DemagPlan plan =
                plan_demag(grid_of({gpu ? n : 8 * n, n, n}, {true, true, true}), 1, info, runtime::Precision::float32);
            CAPTURE(gpu, n);
            CHECK(plan.rows.real_signal);
            CHECK(plan.columns.length() == n);
            CHECK(plan.product.length() == n);
        }
    }
}

TEST_CASE("A cell takes less device memory than in mumax3") {
    runtime::DeviceInfo gpu = test::device().info();
    as_gpu(48 << 10, 1024)(gpu);
    gpu.compute_units = 132;
    // Bytes a cell of mumax3 3.11.1 with Heun's scheme; docs/performance.md has the method.
    const std::vector<std::pair<Grid, double>> cases{{grid_of({2048, 2048, 1}), 120},
                                                     {grid_of({128, 128, 128}), 262},
                                                     {grid_of({2048, 2048, 1}, {true, true, false}), 63},
                                                     {grid_of({1999, 1999, 1}, {true, true, false}), 97},
                                                     {grid_of({128, 128, 128}, {true, true, true}), 75},
                                                     {grid_of({125, 125, 125}, {true, true, true}), 74},
                                                     {grid_of({127, 127, 127}, {true, true, true}), 72}};
    for (const auto& each : cases) {
        const Grid& grid = each.first;
        const double heun = each.second;
        CAPTURE(grid.cells, grid.periodic);
        const Cells magnet({.grid = grid, .regions = {{Parameters(preset("iron"))}}});
        const auto bytes = [&](Scheme scheme) {
            return runtime::total_bytes(
                       memory_needs(magnet, gpu, runtime::Precision::float32, stepper_states(scheme))) /
                   static_cast<double>(magnet.grid().count());
        };
        CHECK(bytes(Scheme::heun) < heun);
        CHECK(bytes(Scheme::rk4) < heun + 36);
        CHECK(bytes(Scheme::dormand_prince) < heun + 72);
    }
}
