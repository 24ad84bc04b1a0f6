#include <numbers>
#include <ranges>

#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/maxwell/absorbing_layer.hpp>
#include <fieldkiln/maxwell/excitation.hpp>

#include "experiment.hpp"
#include "support/catch.hpp"
#include "trial.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;
using std::numbers::pi;

namespace {

Signal column_pulse(double unit = 1) { return Signal::gaussian(0.3 * unit / c0, unit / c0); }

// After this length of path, at a time given as a length.
double arriving(double time, double path) { return std::exp(-std::pow((time - path - 1) / 0.3, 2)); }

Sources wave_on(const Model& model, const std::string& name, double unit = 1) {
    return {
        {incident_wave(Coupling(model), faces_named(model, name), {{0, 0, 2}, {1, 0, 0}, column_pulse(unit)}).source}};
}

Sources sheet_on(const Model& model, const std::string& name) {
    const auto density = [](const Point&) { return Point{1 / z0, 0, 0}; };
    return {{surface_current(Coupling(model), faces_named(model, name), density, column_pulse())}};
}

// The largest errors of E_x at the two probes. `exact` takes the time as a length.
std::array<double, 2> column_errors(const Model& model, const Sources& sources,
                                    const std::function<std::array<double, 2>(double)>& exact, double unit = 1) {
    const auto probe = [&](double z) { return model.mesh->locate({0.11 * unit, 0.13 * unit, z * unit}).value(); };
    Experiment<float> run(model, sources, {{probe(0.5), probe(1.5)}});
    std::array<double, 2> errors{};
    run.run_to(5.3 * unit / c0, [&](double t, const Reading& reading) {
        for (const int i : {0, 1})
            errors[i] = std::max(errors[i], std::abs(reading.probes[i].e[0] - exact(c0 * t / unit)[i]));
    });
    return errors;
}

Signal signal_of(const std::string& text) {
    return Signal::expression(expr::parse(text, {expr::all_variables}).entries[0]);
}

}  // namespace

TEST_CASE("A pulse covers its band, starts from nothing and has no mean", "[maxwell][sources]") {
    Random random(GENERATE(range(0, 10)));
    const double high = std::pow(10, random.real(3, 15));
    const Band band{high * random.real(0.3, 0.9), high};
    const Signal pulse = Signal::pulse(band);
    const auto size_at = [&](double f) { return std::abs(pulse.transform(f, 2 * pulse.end, 0.05 / high)); };
    CHECK(std::abs(pulse.value(0)) + std::abs(pulse.value(pulse.end)) < 3e-7);
    CHECK(size_at(0) < 1e-10 * size_at(band.centre()));
    for (const double edge : {band.low, band.high})
        CHECK_THAT(size_at(edge) / size_at(band.centre()), WithinRel(0.1, 1e-3));
}

TEST_CASE("Each signal is zero before the start, and has its shape", "[maxwell][sources]") {
    for (const Signal& signal : {Signal::sine(1), Signal::sine(1, 0), Signal::gaussian(0.5), Signal::pulse({1, 2}),
                                 Signal::table({-1, 1.05, 9}, {2, -1, 0}), signal_of("cos(t) / (1 + t)")}) {
        CHECK(signal.value(-0.1) == 0);
    }
    CHECK_THAT(Signal::sine(2).value(5.125), WithinAbs(1, 1e-12));
    CHECK(Signal::table({1, 2, 4}, {0, 6, 2}).value(3) == 4);
    CHECK_THAT(signal_of("exp(-t)").quiet_after(20, 0.01), WithinAbs(std::log(1e6), 0.02));
    CHECK(std::isinf(signal_of("sin(pi * t)").quiet_after(20, 0.01)));
    CHECK_THROWS_WITH(Signal::table({0, 1, 1}, {0, 1, 2}), ContainsSubstring("row 3"));
    CHECK_THROWS_WITH(Signal::pulse({2, 1}), ContainsSubstring("band"));
    CHECK_THROWS_WITH(Signal::gaussian(0), ContainsSubstring("width"));
    CHECK_THROWS_WITH(signal_of("x * t"), ContainsSubstring("t alone"));
    CHECK_THROWS_WITH(signal_of("1 / t").value(0), ContainsSubstring("not finite"));
}

TEST_CASE("A waveform need only be defined during the run", "[maxwell][sources]") {
    const Model model{cube_mesh(1), 2};
    const Signal signal = signal_of("t * sqrt(1 - t / 1e-8)");
    Experiment<float> run(model, {.points = {dipole(*model.mesh, {0.3, 0.4, 0.2}, {0, 0, 1}, signal)}}, {});
    CHECK_NOTHROW(run.run_to(2e-9));
    CHECK_THROWS_WITH(run.run_to(2e-8), ContainsSubstring("waveform is not finite"));
}

TEST_CASE("Dipoles leave the field of their moment, however it jumps", "[maxwell][sources]") {
    const auto mesh = cube_mesh(2);
    for (int axis = 0; axis < 3; ++axis) make_periodic(*mesh, axis);
    const Model model{
        .mesh = mesh,
        .order = 1,
        .integrator = GENERATE(Integrator::low_storage_rk, Integrator::rk4, Integrator::heun, Integrator::leapfrog)};
    const double dt = step_by_rule(model, 0.3);
    const Signal signal = GENERATE_COPY(signal_of("1"), Signal::table({3 * dt, 1}, {1, 1}),
                                        Signal::table({2.2 * dt, 2.3 * dt, 1}, {0, 1, 1}));
    constexpr int dipoles = 40;
    Random random(1);
    Sources sources;
    for (int i = 0; i < dipoles; ++i)
        sources.points.push_back(dipole(*mesh, {random.real(0, 1), random.real(0, 1), 0.3}, {eps0, 0, 0}, signal));
    Trial<double> trial(model, sources);
    trial.step(dt, 7);
    // In a periodic box the mean of E is -P / eps0, and that of a polynomial is the mean of its coefficients.
    const std::vector<double> values = trial.coefficients();
    double mean = 0;
    for (const double ex : values | std::views::stride(6)) mean += 6 * ex / static_cast<double>(values.size());
    CHECK_THAT(mean, WithinRel(-dipoles, 1e-10));
}

TEST_CASE("A pulse meets glass with Fresnel's coefficients", "[maxwell][sources]") {
    Model model = column(3);
    fill_cells(model, cells_named(model, "dielectric"), {.eps_r = 4});
    const auto errors = column_errors(model, wave_on(model, "inlet"), [](double t) {
        return std::array{arriving(t, 0.5) - arriving(t, 1.5) / 3, 2 * arriving(t, 2) / 3};
    });
    CHECK(std::ranges::max(errors) < 1.5e-3);
}

TEST_CASE("A sheet of current radiates -Z K / 2 each way, and -Z K from PMC", "[maxwell][sources]") {
    Model model = column(2);
    const auto both_ways = [](double t) { return std::array{-arriving(t, 0.5) / 2, -arriving(t, 0.5) / 2}; };
    CHECK(std::ranges::max(column_errors(model, sheet_on(model, "interface"), both_ways)) < 1e-3);
    model.boundaries[0].kind = Boundary::Kind::pmc;
    const auto one_way = [](double t) { return std::array{-arriving(t, 0.5), -arriving(t, 1.5)}; };
    CHECK(std::ranges::max(column_errors(model, sheet_on(model, "inlet"), one_way)) < 2e-3);
    CHECK_THROWS_WITH(sheet_on(model, "x_sides"), ContainsSubstring("PEC"));
}

TEST_CASE("A plane wave appears only in the total field, at any scale", "[maxwell][sources]") {
    const double unit = GENERATE(1.0, 1e-8);
    const Model model = column(2, unit);
    const auto errors = column_errors(
        model, wave_on(model, "interface", unit), [](double t) { return std::array{0.0, arriving(t, 0.5)}; }, unit);
    CHECK(errors[0] < 1e-4);
    CHECK(errors[1] < 1.5e-3);
}

TEST_CASE("An impedance and a layer reflect what they are set to", "[maxwell][sources]") {
    Model model = column(2);
    SECTION("three times the vacuum's impedance") {
        model.boundaries[1].impedance = 3 * z0;
        const auto errors = column_errors(model, wave_on(model, "inlet"), [](double t) {
            return std::array{arriving(t, 0.5) + arriving(t, 3.5) / 2, arriving(t, 1.5) + arriving(t, 2.5) / 2};
        });
        CHECK(std::ranges::max(errors) < 2.5e-3);
    }
    SECTION("a layer with metal behind it") {
        model.boundaries[1].kind = Boundary::Kind::pec;
        model.layers = {absorbing_layer(model, cells_named(model, "dielectric"), {.reflection = 0.01})};
        const auto exact = [](double t) { return std::array{arriving(t, 0.5) - 0.01 * arriving(t, 3.5), 0.0}; };
        CHECK(column_errors(model, wave_on(model, "inlet"), exact)[0] < 2.5e-3);
    }
}

TEST_CASE("A layer finds its slabs, and refuses other shapes", "[maxwell][sources]") {
    Model model{stored_mesh("mie_order2_41_ascii")};
    model.materials[0].eps_r = 4;
    const Point rates = absorbing_layer(model, cells_named(model, "pml"), {1e-3, 3}).rates({-1.6, 1.2, 1.9});
    const double most = 4 * (c0 / 2) * std::log(1e3) / (2 * 0.6);
    CHECK_THAT(rates[0], WithinRel(most / 8, 1e-6));
    CHECK(rates[1] == 0);
    CHECK_THAT(rates[2], WithinRel(most, 1e-6));
    CHECK_THROWS_WITH(absorbing_layer(model, cells_named(model, "scattered")), ContainsSubstring("slabs"));
}

TEST_CASE("A plane wave takes the inside of a closed surface, and refuses where it cannot act", "[maxwell][sources]") {
    Model model{stored_mesh("mie_order2_41_ascii")};
    const auto wave = [&](const std::string& name, const Point& e = {1, -1, 0}, const std::vector<Index>& total = {}) {
        return incident_wave(Coupling(model), faces_named(model, name), {{1, 1, -1}, e, column_pulse()}, total);
    };
    const IncidentWave incident = wave("tfsf");
    CHECK(std::ranges::count(incident.total, true) == 320 + 1091);
    CHECK_THAT(incident.delay({}), WithinRel(0.9 * std::numbers::sqrt3 / c0, 1e-6));
    CHECK(std::ranges::count(wave("skin", {1, -1, 0}, cells_named(model, "scatterer")).total, true) == 320);
    CHECK_THROWS_WITH(wave("tfsf", {1, -1, 0}, cells_named(model, "total")), ContainsSubstring("volumes meet"));
    CHECK_THROWS_WITH(wave("tfsf", {1, 0, 0}), ContainsSubstring("right angles"));
    CHECK_THROWS_WITH(wave("outer"), ContainsSubstring("absorbing boundaries"));
    fill_cells(model, cells_named(model, "scatterer"), {.eps_r = 4});
    CHECK_THROWS_WITH(wave("skin"), ContainsSubstring("uniform"));
    CHECK_THROWS_WITH(dipole(*model.mesh, {2, 0, 0}, {1, 0, 0}, column_pulse()), ContainsSubstring("outside"));

    const auto periodic = cube_mesh(2);
    make_periodic(*periodic, 0);
    model = {.mesh = periodic, .boundaries = {{Boundary::Kind::open, side_of(*periodic, 2, true)}}};
    CHECK_THROWS_WITH(wave("zmax"), ContainsSubstring("periods"));
    CHECK_THROWS_WITH(
        incident_wave(Coupling(model), faces_named(model, "zmax"), {{0, 0, 1}, {1, 0, 0}, column_pulse()}),
        ContainsSubstring("leads into the mesh at none"));
}

TEST_CASE("A pulse carries its energy and spectrum through each surface, with unequal steps", "[maxwell][monitors]") {
    const double unit = GENERATE(1.0, 1e-8);
    const Model model = column(2, unit);
    const Coupling coupling(model);
    const Surface middle = oriented_surface(coupling, faces_named(model, "interface"), Point{0, 0, 1});
    const double frequency = 0.6 * c0 / unit;
    Experiment<float> run(model, wave_on(model, "inlet", unit),
                          {.probes = {model.mesh->locate({0.11 * unit, 0.13 * unit, 1.5 * unit}).value()},
                           .fluxes = {oriented_surface(coupling, faces_named(model, "inlet")), middle},
                           .frequencies = {frequency},
                           .transforms = {{middle, {2 * frequency, frequency}}}});
    const double longest = stable_step(coupling).dt;
    std::array<double, 2> passed{};
    double stored = 0;
    Random random(1);
    for (double last = 0; run.t < 3.7 * unit / c0;) {
        const double dt = longest * random.real(0.5, 1);
        run.monitors.read([&passed, weight = (std::exchange(last, dt) + dt) / 2](const Reading& reading) {
            for (const int i : {0, 1}) passed[i] += weight * reading.fluxes[i];
        });
        if (run.t < 2 * unit / c0) run.solver.energy([&](double energy) { stored = energy; });
        run.step(dt);
    }
    run.solver.flush();
    const ComplexFields probe = run.monitors.spectra().probes[0][0];

    const double width = 0.3 * unit / c0;
    const double area = 0.0625 * unit * unit;
    const double energy = area / z0 * width * std::sqrt(pi / 2);
    for (const double found : {-passed[0], passed[1], stored}) CHECK_THAT(found, WithinRel(energy, 1e-3));
    const double size = std::sqrt(pi) * width * std::exp(-std::pow(pi * frequency * width, 2));
    const Complex exact = std::polar(size, 2 * pi * frequency * 2.5 * unit / c0);
    CHECK(std::abs(probe.e[0] / exact - 1.0) < 2e-3);
    CHECK(std::abs(z0 * probe.h[1] / exact - 1.0) < 2e-3);
    const SurfaceSpectrum spectrum = run.monitors.surface_spectrum(0, 1);
    CHECK_THAT(spectrum.flux() / std::norm(spectrum.transform_of(column_pulse(unit))),
               WithinRel(area / (2 * z0), 1e-3));
}
