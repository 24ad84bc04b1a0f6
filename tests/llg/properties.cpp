#include "properties.hpp"

#include <deque>
#include <fieldkiln/llg/profiles.hpp>

#include "reference.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;

namespace {

Model random_model(test::Random& random) {
    Model model{.material = preset("cobalt"), .seed = random.integer(0, 1ULL << 50), .correct_step_bias = false};
    model.grid.node_centred = random.integer(0, 2) == 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        model.grid.cells[axis] = random.integer(model.grid.node_centred ? 2 : 1, random.coin() ? 4 : 13);
        model.grid.cell_size[axis] = random.real(1e-9, 2e-9);
        model.grid.periodic[axis] = random.coin();
    }
    Material& material = model.material;
    material.alpha = random.real(0.01, 1);
    if (random.integer(0, 7) == 0) material.stiffness = 0;
    material.uniaxial = random.coin() ? random.real(-5e6, 5e6) : 0;
    material.easy_axis = random.coin() ? test::random_direction(random) : coordinate_axes[random.integer(0, 2)];
    material.cubic = random.coin() ? random.real(-5e6, 5e6) : 0;
    material.cubic2 = material.cubic * random.real(-1, 1);
    if (random.coin()) material.cubic_axes = {{{0.6, 0.8, 0}, {-0.48, 0.36, 0.8}, {0.64, -0.48, 0.6}}};
    model.temperatures = random.integer(0, 2) == 0 ? std::vector{0.0} : std::vector{900.0, 2000.0};
    return model;
}

LayoutChoices random_choices(test::Random& random) {
    if (random.integer(0, 3) == 0) return {};
    std::array<std::size_t, 3> axes{0, 1, 2};
    for (std::size_t i = random.integer(0, 5); i > 0; --i) std::ranges::next_permutation(axes);
    return {.axes = axes,
            .tile = std::array{random.integer(2, 13), random.integer(1, 6), random.integer(1, 7)},
            .lines = random.integer(1, 2),
            .joined = random.coin()};
}

template <class Real>
void check_profile(runtime::Device& device, const Solver<Real>& solver, std::size_t axis) {
    const Grid& grid = solver.model().grid;
    const test::State state = test::download(solver);
    std::vector<Vector> expected(solver.model().systems() * grid.cells[axis]);
    for (std::size_t i = 0; i < state.size(); ++i) {
        const auto cell = test::cell_of(grid, i);
        double weight = 1;
        for (const std::size_t other : {(axis + 1) % 3, (axis + 2) % 3})
            weight *= test::weight_along(grid, other, cell[other]) / grid.weight(other);
        for (std::size_t c = 0; c < 3; ++c)
            expected[i / grid.count() * grid.cells[axis] + cell[axis]][c] += weight * state[i][c];
    }
    std::vector<Vector> means;
    Profiles<Real> profiles(device, solver.model().grid, solver.layout(), axis);
    profiles.record(solver.state(),
                    [&](std::span<const Vector> received) { means.assign(received.begin(), received.end()); });
    profiles.flush();
    REQUIRE(means.size() == expected.size());
    for (std::size_t i = 0; i < means.size(); ++i)
        REQUIRE(test::distance(means[i], expected[i]) < 10 * std::numeric_limits<Real>::epsilon());
}

template <class Real>
void check_model(runtime::Device& device, test::Random& random) {
    const Model model = random_model(random);
    Solver<Real> solver(device, model, random_choices(random));
    CAPTURE(model.grid.cells, solver.layout().axes, solver.layout().tile, solver.layout().lines, solver.layout().lanes);
    const test::State start = test::random_state(random, model.grid.count());
    const Step step{1e-14, {1e6, -2e6, 3e5}, {2e6, 1e5, -1e6}, true};
    constexpr std::uint64_t first_step = 0xFFFFFFFF;
    test::upload(solver, start);
    solver.set_steps_done(first_step);
    std::vector<Observation> seen;
    solver.step(step, [&](std::span<const Observation> all) { seen.assign(all.begin(), all.end()); });
    solver.step(step);
    solver.flush();
    const test::State end = test::download(solver);

    // A few dozen roundings; with noise, its single-precision deviates set the error.
    const double rounding = 30 * std::numeric_limits<Real>::epsilon();
    const double tolerance = rounding + (model.hottest() > 0 ? 3e-6 : 0);
    const Observation expected = test::reference_observation(model, start, step.field_start);
    const double energy_scale = 5e6 * model.grid.cell_volume() * static_cast<double>(model.grid.count());
    for (std::size_t system = 0; system < model.systems(); ++system) {
        const test::State half = test::reference_step(model, system, start, step, first_step);
        const test::State whole = test::reference_step(model, system, half, step, first_step + 1);
        for (std::size_t i = 0; i < whole.size(); ++i)
            REQUIRE(test::distance(end[system * whole.size() + i], whole[i]) < tolerance);
        CHECK(test::distance(seen.at(system).m, expected.m) < rounding);
        for (const auto term :
             {&Observation::exchange, &Observation::uniaxial, &Observation::cubic, &Observation::zeeman}) {
            CHECK_THAT(seen[system].*term,
                       WithinAbs(expected.*term, rounding * (energy_scale + std::abs(expected.*term))));
        }
    }
    check_profile(device, solver, random.integer(0, 2));
}

}  // namespace

void test::check_random_model(std::uint64_t seed) {
    CAPTURE(seed);
    Random random(seed);
    runtime::Device& device = device_as(seed % 2 == 1);
    seed / 2 % 2 == 0 ? check_model<float>(device, random) : check_model<double>(device, random);
}

TEST_CASE("Random models follow the reference, in both loops and both precisions", "[small]") {
    test::check_random_model(GENERATE(range(0U, 12U)));
}

TEST_CASE("Slabs with ghosts give the bits of the whole grid, noise included", "[small]") {
    const auto [gpu, periodic, node_centred, count] = GENERATE(table<bool, bool, bool, std::size_t>(
        {{false, true, false, 2}, {true, false, false, 2}, {false, false, true, 4}}));
    runtime::Device& device = test::device_as(gpu);
    const Model model{.grid = {.cells = {9, 4, 5}, .periodic = {false, true, periodic}, .node_centred = node_centred},
                      .material = preset("iron"),
                      .temperatures = {1000, 3000}};
    const std::array<std::size_t, 3> axes{0, 1, 2};
    test::Random random(15);
    const test::State start = test::random_state(random, model.grid.count());
    const auto planes = [&](const test::State& state, std::size_t system, const Layout& layout) {
        const auto first =
            state.begin() + static_cast<std::ptrdiff_t>(system * model.grid.count() + 36 * layout.first_plane);
        return test::State(first, first + static_cast<std::ptrdiff_t>(36 * layout.owned[2]));
    };

    Solver<float> whole(device, model, {.axes = axes});
    test::upload(whole, start);
    std::deque<Solver<float>> parts;
    std::vector<Solver<float>*> slabs;
    for (std::size_t index = 0; index < count; ++index) {
        slabs.push_back(&parts.emplace_back(device, model, LayoutChoices{{index, count}, axes}));
        test::upload(parts.back(), planes(start, 0, parts.back().layout()));
    }
    for (int i = 0; i < 4; ++i) {
        exchange_ghosts<float>(slabs);
        whole.step({5e-15});
        for (Solver<float>& part : parts) part.step({5e-15});
    }
    exchange_ghosts<float>(slabs);

    const test::State end = test::download(whole);
    double mx = 0;
    double energy = 0;
    for (Solver<float>& part : parts) {
        test::State expected = planes(end, 0, part.layout());
        std::ranges::copy(planes(end, 1, part.layout()), std::back_inserter(expected));
        CHECK(test::download(part) == expected);
        const Observation share = test::observe(part)[1];
        mx += share.m[0];
        energy += share.total_energy();
    }
    CHECK_THAT(mx, WithinAbs(test::observe(whole)[1].m[0], 1e-6));
    CHECK_THAT(energy, WithinRel(test::observe(whole)[1].total_energy(), 1e-6));
}

TEST_CASE("A non-finite value is reported with its step and cell, and no observer sees one", "[small]") {
    Model model{.grid = {.cells = {5, 9, 3}}, .material = preset("cobalt"), .temperatures = {0, 0}};
    model.material.stiffness = 0;
    Solver<float> solver(test::device_as(GENERATE(false, true)), model);
    // A field along x exerts no torque on these cells, except the one that is turned.
    test::State state(2 * model.grid.count(), {1, 0, 0});
    state[model.grid.count() + (2 * 9 + 7) * 5 + 4] = {0, 1, 0};
    test::upload(solver, state);
    int observed = 0;
    const auto run = [&] {
        for (int i = 0; i < 6; ++i) {
            const Vector field{i == 3 ? 1e25 : 0, 0, 0};
            solver.step({1e-14, field, field}, [&](std::span<const Observation>) { ++observed; });
        }
        solver.flush();
    };
    CHECK_THROWS_WITH(run(), ContainsSubstring("step 4, at cell (4, 7, 2) of system 1"));
    CHECK(observed == 4);
}

TEST_CASE("Every plan fits its device and takes at most seven values a node") {
    test::Random random(16);
    for (int trial = 0; trial < 150; ++trial) {
        Model model{.material = preset("cobalt"), .temperatures = std::vector(random.integer(1, 3), 300.0)};
        for (std::size_t& cells : model.grid.cells) cells = static_cast<std::size_t>(std::pow(2.0, random.real(0, 9)));
        const runtime::DeviceInfo device{.gpu = random.coin(),
                                         .local_memory = 32 << 10,
                                         .max_group = std::size_t{1} << random.integer(0, 10),
                                         .compute_units = random.integer(1, 140),
                                         .float_lanes = 8};
        const Layout layout = plan_layout(model, device, runtime::Precision::float64);
        CAPTURE(model.grid.cells, layout.tile, device.gpu, device.max_group);
        REQUIRE(layout.group_size <= device.max_group);
        REQUIRE(layout.lanes <= (layout.owned[0] - 1) % layout.tile[0] + 1);
        const double values = runtime::total_bytes(memory_needs(layout, runtime::Precision::float64)) / 8;
        REQUIRE(values <=
                7 * static_cast<double>(layout.owned_values()) + 8300);  // a tiny grid still gets a batch of sums
    }
}

TEST_CASE("A solver allocates what its plan says") {
    runtime::Device device(test::device_info());
    const Solver<float> solver(device, {.grid = {.cells = {40, 30, 20}}, .material = preset("cobalt")});
    CHECK(static_cast<double>(device.memory_in_use()) ==
          runtime::total_bytes(memory_needs(solver.layout(), runtime::Precision::float32)));
}
