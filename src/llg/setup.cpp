#include "setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "read_case.hpp"

namespace fieldkiln::llg {
namespace {

constexpr std::size_t max_systems = 65'536;
constexpr double max_points = 1e6;

void read_thermal(const io::Case& input, Setup& setup) {
    setup.thermal = true;
    setup.temperatures = input.numbers("thermal.temperature");
    setup.replicas = static_cast<std::size_t>(input.integer("thermal.replicas"));
    setup.average_from = input.optional_number("thermal.average_from");
    if (std::set(setup.temperatures.begin(), setup.temperatures.end()).size() != setup.temperatures.size()) {
        input.fail("thermal.temperature", "a temperature is listed twice; use thermal.replicas to repeat them");
    }
    if (setup.replicas > max_systems / setup.temperatures.size()) {
        input.fail("thermal.replicas", fmt::format("temperatures times replicas may be at most {}", max_systems));
    }

    Magnet& magnet = setup.magnet;
    magnet.rescale_to_lattice = input.boolean("thermal.rescale_to_lattice");
    magnet.seed = static_cast<std::uint64_t>(input.integer("thermal.seed"));
    magnet.correct_step_bias = input.boolean("thermal.correct_step_bias");
    magnet.temperatures.clear();
    for (const double temperature : setup.temperatures)
        magnet.temperatures.insert(magnet.temperatures.end(), setup.replicas, temperature);
}

/// A table's `H` or `B` in A/m; empty if it has neither.
std::vector<Vector> read_fields(const io::Case& input, const std::string& table) {
    const bool tesla = input.has(table + ".B");
    if (!tesla && !input.has(table + ".H")) return {};
    const std::vector<double> values = input.numbers(table + (tesla ? ".B" : ".H"));
    std::vector<Vector> fields(values.size() / 3);
    for (std::size_t i = 0; i < values.size(); ++i) fields[i / 3][i % 3] = values[i] / (tesla ? mu0 : 1);
    return fields;
}

Minimisation read_limits(const io::Case& input, const std::string& table) {
    return {input.number(table + ".max_torque"),
            static_cast<std::uint32_t>(std::min(input.number(table + ".max_iterations"), 1e9))};
}

Loop read_loop(const io::Case& input) {
    if (input.has("time")) input.fail("hysteresis", "a case has either [hysteresis] or [time], not both");
    if (input.has("thermal"))
        input.fail("hysteresis",
                   "minimises the energy at 0 K; for a loop with noise, give [time] and a [field] that varies");
    for (const char* key : {"output.table_every", "output.fields_every", "output.profiles_every"}) {
        if (input.has(key))
            input.fail(key,
                       "is a time, and a hysteresis loop has none; it writes a row at every point, and snapshots by "
                       "hysteresis.fields_every");
    }
    const std::vector<Vector> corners = read_fields(input, "hysteresis");
    std::vector<double> steps = input.numbers("hysteresis.steps");
    if (corners.size() < 2)
        input.fail(input.has("hysteresis.B") ? "hysteresis.B" : "hysteresis.H",
                   "a path needs at least two corners, as in [[1, 0, 0], [-1, 0, 0]]");
    if (steps.size() == 1) steps.resize(corners.size() - 1, steps[0]);
    if (steps.size() != corners.size() - 1)
        input.fail("hysteresis.steps",
                   fmt::format("expected one number, or one for each of the {} legs", corners.size() - 1));

    Loop loop{.fields = {corners[0]}, .limits = read_limits(input, "hysteresis")};
    double longest = 0;
    for (std::size_t leg = 0; leg < steps.size(); ++leg) {
        if (static_cast<double>(loop.fields.size()) + steps[leg] > max_points)
            input.fail("hysteresis.steps", "a path may have at most a million points");
        const auto [from, to] = std::tie(corners[leg], corners[leg + 1]);
        for (std::size_t step = 1; step <= static_cast<std::size_t>(steps[leg]); ++step) {
            const double s = static_cast<double>(step) / steps[leg];
            loop.fields.push_back(
                {std::lerp(from[0], to[0], s), std::lerp(from[1], to[1], s), std::lerp(from[2], to[2], s)});
        }
        const Vector span{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        if (length(span) <= longest) continue;
        longest = length(span);
        const double largest = std::ranges::max(span, {}, [](double component) { return std::abs(component); });
        loop.axis = scaled(span, std::copysign(1 / longest, largest));
        for (double& component : loop.axis) component += 0.0;  // turns -0 into 0
    }
    if (input.has("hysteresis.fields_every"))
        loop.snapshot_every = static_cast<std::size_t>(input.integer("hysteresis.fields_every"));
    return loop;
}

void read_time(const io::Case& input, Setup& setup) {
    const bool hot = std::ranges::max(setup.temperatures) > 0;
    const std::string name = input.has("time.integrator") ? input.choice("time.integrator")
                             : hot || setup.systems() > 1 ? "heun"
                                                          : "dormand_prince";
    setup.scheme = static_cast<Scheme>(std::ranges::find(scheme_names, name) - scheme_names.begin());
    if (hot && setup.scheme != Scheme::heun)
        input.fail("time.integrator", "must be \"heun\" above 0 K; the others do not integrate noise correctly");
    setup.adaptive = setup.scheme == Scheme::dormand_prince && !input.has("time.dt") && setup.systems() == 1;
    for (const char* key : {"time.tolerance", "time.max_dt"}) {
        if (input.has(key) && !setup.adaptive)
            input.fail(key,
                       "is for adaptive steps, which need one system at 0 K, the integrator \"dormand_prince\" and no "
                       "time.dt");
    }
}

}  // namespace

std::string Setup::prefix(std::size_t system) const {
    if (systems() == 1) return {};
    return fmt::format("T{}.{}", temperatures[system / replicas],
                       replicas > 1 ? fmt::format("r{}.", system % replicas) : "");
}

std::string Setup::label(std::size_t system) const {
    if (systems() == 1) return {};
    return fmt::format("{:g} K{}", temperatures[system / replicas],
                       replicas > 1 ? fmt::format(" r{}", system % replicas) : "");
}

std::string profile_file(std::size_t axis) { return fmt::format("profile_{}.csv", axis_names[axis]); }

Setup read_setup(const io::Case& input) {
    Setup setup{.magnet = read_magnet(input)};
    if (input.has("thermal")) read_thermal(input, setup);
    if (input.has("minimize")) {
        const std::vector<Vector> fields = read_fields(input, "minimize");
        setup.minimize = {{.added_field = fields.empty() ? Vector{} : fields[0], .own_field = fields.empty()},
                          read_limits(input, "minimize"),
                          input.has("minimize.nudge") ? std::optional(input.boolean("minimize.nudge")) : std::nullopt};
    }
    if (input.has("hysteresis")) setup.loop = read_loop(input);
    if (input.has("time")) read_time(input, setup);
    if (!setup.scheme && !setup.minimize && !setup.loop)
        input.fail("time", "missing; a case needs [time], [minimize] or [hysteresis]");
    if (!setup.scheme && setup.thermal) input.fail("thermal", "noise acts only while time passes; add [time]");

    const auto profiles = input.choices("output.profiles");
    for (const std::string& name : std::set(profiles.begin(), profiles.end()))
        setup.profile_axes.push_back(axis_index(name));
    setup.charge_column = input.boolean("output.topological_charge");
    setup.ovf = input.has("output.ovf") ? input.boolean("output.ovf") : setup.systems() == 1;
    try {
        validate(Model{setup.magnet.grid, {.saturation = 1}, setup.magnet.gamma0, setup.magnet.temperatures});
    } catch (const InputError& error) {
        input.fail("grid.cells", error.what());
    }
    return setup;
}

}  // namespace fieldkiln::llg
