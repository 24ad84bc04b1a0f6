// The fields, energies and torques of a general magnet, against OOMMF and against the equations written plainly.
#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/llg/minimiser.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <fieldkiln/llg/stepper.hpp>
#include <fieldkiln/llg/topological_charge.hpp>

#include "plain_magnet.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::llg;
using test::oommf;
using test::State;

namespace {

/// Two steps of a rich magnet at two temperatures, with the observations before them, against the plain scheme.
template <class Real>
void check_rich_magnet(runtime::Device& device, const std::array<std::size_t, 3>& cells,
                       const std::array<bool, 3>& periodic) {
    CAPTURE(cells, periodic, device.info().gpu);
    Magnet description = test::rich_magnet(cells, periodic);
    description.temperatures = {0, 300};
    const test::PlainMagnet plain(description);
    DeviceMagnet<Real> magnet(device, std::make_shared<const Cells>(description));
    FixedStepper<Real> stepper(magnet, Scheme::heun);
    test::Random random(cells[0]);
    std::array<State, 2> m;
    m[0] = m[1] = plain.random_state(random);
    magnet.state().upload(test::to_values<Real>(m[0]));

    Profiles<Real> profiles(device, description.grid, magnet.layout(), 0, &magnet);
    Vector mean_of_profile{};
    profiles.record(magnet.state(), [&](std::span<const Vector> means) {
        for (std::size_t i = 0; i < 3 * description.grid.count(); ++i)
            mean_of_profile[i % 3] +=
                means[i / 3 % cells[0]][i % 3] * magnet.cells().weight(i / 3) / magnet.cells().total_weight();
    });
    profiles.flush();
    constexpr double tolerance = std::is_same_v<Real, float> ? 1e-5 : 1e-11;
    CHECK(test::distance(mean_of_profile, plain.observe(m[0], 0).m) < tolerance);

    constexpr double dt = 1e-14;
    for (std::uint64_t number = 5; number < 7; ++number) {
        const double t = dt * static_cast<double>(number);
        Observation seen;
        stepper.step(t, dt, number, true, [&](std::span<const Observation> all) { seen = all[0]; });
        magnet.flush();
        const Observation expected = plain.observe(m[0], t);
        CHECK(test::distance(seen.m, expected.m) < tolerance);
        for (const EnergyTerm& term : energy_terms) {
            CAPTURE(term.column);
            CHECK_THAT(seen.*term.value, WithinAbs(expected.*term.value, tolerance * expected.uniaxial));
        }
        for (std::size_t system = 0; system < 2; ++system)
            m[system] = plain.heun_step(m[system], system, t, dt, number);
    }
    const State found = test::to_state(magnet.state().download());
    const auto middle = found.begin() + std::ssize(m[0]);
    CHECK(test::relative_error({found.begin(), middle}, m[0]) < tolerance);
    CHECK(test::relative_error({middle, found.end()}, m[1]) < 1e-5);  // the deviates are right to 1e-6
}

}  // namespace

TEMPLATE_TEST_CASE("Each field, each energy and dm/dt agree with OOMMF", "", float, double) {
    using Real = TestType;
    Parameters material(Material{8e5, 1.3e-11, 0.1, 5e5, {0.6, 0, 0.8}, 4.8e4, 0, {{{0.8, 0.6, 0}, {-0.6, 0.8, 0}}}});
    Magnet description{.grid = {{9, 6, 4}, {2e-9, 3e-9, 5e-9}},
                       .regions = {{material.set(param::dmi_bulk, 2e-3).set(param::dmi_interface, -3e-3)}},
                       .gamma0 = 2.211e5};
    description.drives.set(param::field, Vector{1e4, -2e4, 3e4});
    DeviceMagnet<Real> magnet(test::device(), std::make_shared<const Cells>(description));
    magnet.state().upload(test::to_values<Real>(oommf("m")));
    Observation seen;
    FixedStepper<Real>(magnet, Scheme::heun).observe(0, [&](std::span<const Observation> all) { seen = all[0]; });
    magnet.flush();

    const auto tolerance = [](bool with_demag) {
        return std::is_same_v<Real, float> ? 1e-5 : with_demag ? 1e-8 : 1e-11;
    };
    const std::array energies{2.614265336940083e-18,  1.980127314897729e-18, 5.813874482811544e-20,
                              -4.744710956896320e-20, 6.367005171682342e-19, -7.256618589392113e-19,
                              1.471151087115547e-18};
    for (std::size_t i = 0; i < energies.size(); ++i) {
        const auto& [term, column, value] = energy_terms[i];
        CAPTURE(column);
        CHECK_THAT(seen.*value, WithinRel(energies[i], tolerance(term == Term::demag)));
        const State expected =
            term == Term::zeeman ? State(216, {1e4, -2e4, 3e4}) : oommf(std::string("H") + (column + 1));
        CHECK(test::relative_error(test::to_state(magnet.field_of(term)), expected) < tolerance(term == Term::demag));
    }
    State rate = test::to_state(magnet.slope());
    for (Vector& each : rate) each = scaled(each, description.gamma0);
    CHECK(test::relative_error(rate, oommf("dm_dt")) < tolerance(true));
}

TEMPLATE_TEST_CASE("A uniform box has its known demagnetising factors on any mesh", "", float, double) {
    const auto cells = GENERATE(std::array<std::size_t, 3>{128, 32, 1}, std::array<std::size_t, 3>{7, 13, 3});
    const Vector size{500e-9 / static_cast<double>(cells[0]), 125e-9 / static_cast<double>(cells[1]),
                      3e-9 / static_cast<double>(cells[2])};
    const Magnet box{.grid = {cells, size}, .regions = {{Parameters(Material{.saturation = 8e5})}}};
    DeviceMagnet<TestType> magnet(test::device(), std::make_shared<const Cells>(box));
    const Vector factors{0.00917967, 0.03817612, 0.95264421};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        magnet.state().fill(coordinate_axes[axis]);
        double sum = 0;
        for (const Vector& h : test::to_state(magnet.field_of(Term::demag))) sum -= h[axis] / 8e5;
        CHECK_THAT(sum / static_cast<double>(box.grid.count()),
                   WithinAbs(factors[axis], (std::is_same_v<TestType, float> ? 1e-5 : 1e-7)));
    }
}

TEST_CASE("Materials, holes, DMI, spin torques and noise together follow the plain equations") {
    check_rich_magnet<double>(test::device_as(false), {7, 5, 3}, {false, true, false});
    check_rich_magnet<double>(test::device_as(true), {3, 2, 11}, {false, false, true});
    check_rich_magnet<float>(test::device_as(false), {4, 19, 1}, {true, true, false});
}

TEST_CASE("Every kernel of a general magnet runs in its GPU and its CPU form", "[.][small]") {
    for (const bool gpu : {true, false}) {
        runtime::Device& device = test::device_as(gpu);
        check_rich_magnet<float>(device, {6, 3, 2}, {});
        const Magnet description = test::rich_magnet({5, 3, 1}, {true, false, false});
        const test::PlainMagnet plain(description);
        DeviceMagnet<float> magnet(device, std::make_shared<const Cells>(description));
        test::Random random(1);
        const State m = plain.random_state(random);
        magnet.state().upload(test::to_values<float>(m));
        CHECK(test::relative_error(test::to_state(magnet.field_of(Term::demag)), plain.demag_field(m)) < 1e-5);

        TopologicalCharge<float> charge(device, magnet.cells(), magnet.layout());
        charge.record(magnet.state(), [](std::span<const double> all) { CHECK(std::abs(all[0]) < 10); });
        charge.flush();
        CHECK(AdaptiveStepper<float>(magnet, {1e-3, 1e-16, 1e-14}).step(0, [](double) { return 1e-16; }) > 0);
        Minimiser<float> minimiser(magnet);
        minimiser.start({}, {}, true);
        CHECK(minimiser.advance());
        minimiser.settle();
        CHECK(minimiser.record().iterations > 0);
    }
}

TEST_CASE("A term or a variation that a magnet does not use takes no memory and is compiled out") {
    Parameters first(preset("cobalt"));
    Parameters second(Material{
        .saturation = 1400e3, .stiffness = 30e-12, .alpha = 0.1, .easy_axis = {0, 1, 0}, .lattice_constant = 0.25e-9});
    const auto where = [](const char* text) { return expr::parse(text, {expr::position_variables}).entries[0]; };
    const Cells cells(
        {.grid = {{10, 4, 1}},
         .regions = {
             {first, where("x < 4e-9")}, {second, where("x > 6e-9")}, {Parameters(preset("iron")), where("x > 1")}}});
    CHECK(cells.region_sizes() == std::vector<std::size_t>{16, 16, 0});
    CHECK(parameter_values(cells) == 2 * 40);  // alpha and K; an axis without a K does not count
    for (const Term term : {Term::cubic, Term::zeeman, Term::dmi_bulk, Term::zhang_li, Term::thermal})
        CHECK_FALSE(is_active(cells, term));
}

TEST_CASE("The topological charge of a texture on a periodic grid is its winding number, in any order of storage") {
    for (const auto& [cells, winding] : {std::pair{std::array<std::size_t, 3>{24, 20, 2}, 1}, {{20, 24, 30}, -2}}) {
        const Cells grid({.grid = {cells, {1e-9, 1e-9, 1e-9}, {true, true, false}},
                          .regions = {{Parameters(preset("iron"))}},
                          .demag = false});
        const Layout layout = plan_sweep(grid, test::device().info(), runtime::Precision::float64);
        State m;
        for (std::size_t cell = 0; cell < grid.grid().count(); ++cell) {
            const auto [x, y, z] = grid.grid().centre(cell);
            const double polar = std::numbers::pi * std::max(1 - std::hypot(x - 10e-9, y - 10e-9) / 9e-9, 0.0);
            const double turn = winding * std::atan2(y - 10e-9, x - 10e-9) + z / 1e-9;
            m.push_back({std::sin(polar) * std::cos(turn), std::sin(polar) * std::sin(turn), std::cos(polar)});
        }
        Magnetisation<double> state(test::device(), layout);
        state.upload(test::to_values<double>(m));
        TopologicalCharge<double> charge(test::device(), grid, layout);
        double found = 0;
        charge.record(state, [&](std::span<const double> all) { found = all[0]; });
        charge.flush();
        CHECK_THAT(found, WithinAbs(-winding, 1e-12));  // the core points down
    }
}
