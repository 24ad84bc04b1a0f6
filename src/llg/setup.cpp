#include "setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fieldkiln/llg/initial_state.hpp>
#include <set>

namespace fieldkiln::llg {
namespace {

constexpr std::size_t max_systems = 65'536;

std::size_t axis_index(const std::string& name) { return static_cast<std::size_t>(name.front() - 'x'); }

/// Item `index` of a key's vectors, as a unit vector.
Vector direction(const io::Case& input, const std::string& key, std::size_t index = 0) {
    const std::vector<double> values = input.numbers(key);
    const Vector v{values[3 * index], values[3 * index + 1], values[3 * index + 2]};
    const double size = length(v);
    if (size == 0) input.fail(key, "a direction cannot be zero");
    return {v[0] / size, v[1] / size, v[2] / size};
}

/// `second`, made exactly perpendicular to `first` if it is so to the digits that people type.
Vector perpendicular(const io::Case& input, const std::string& key, const Vector& first, const Vector& second) {
    if (std::abs(dot(first, second)) > 1e-3) input.fail(key, "the two directions must be at right angles");
    const Vector exact = cross(cross(first, second), first);
    return scaled(exact, 1 / length(exact));
}

Grid read_grid(const io::Case& input) {
    Grid grid;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        grid.cells[axis] = static_cast<std::size_t>(input.numbers("grid.cells")[axis]);
        grid.cell_size[axis] = input.numbers("grid.cell_size")[axis];
    }
    for (const std::string& name : input.choices("grid.periodic")) grid.periodic[axis_index(name)] = true;
    return grid;
}

Material read_material(const io::Case& input) {
    if (input.count("material") > 1) input.fail("material.1", "this version takes one material");
    const auto key = [](const char* name) { return std::string("material.0.") + name; };
    const bool has_preset = input.has(key("preset"));
    Material material = has_preset ? preset(input.choice(key("preset"))) : Material{};
    const auto given = [&](const char* name, bool supplied) {
        if (!supplied && !input.has(key(name))) input.fail(key(name), "missing; give it, or a preset that has it");
        return input.has(key(name));
    };
    const auto read = [&](const char* name, double& value, bool supplied) {
        if (given(name, supplied)) value = input.number(key(name));
    };
    read("Ms", material.saturation, has_preset);
    read("A", material.stiffness, has_preset);
    read("alpha", material.alpha, has_preset);
    read("lattice_constant", material.lattice_constant, true);
    if (input.has(key("uniaxial"))) {
        const bool supplied = material.uniaxial != 0;
        read("uniaxial.K", material.uniaxial, supplied);
        if (given("uniaxial.axis", supplied || material.uniaxial == 0))
            material.easy_axis = direction(input, key("uniaxial.axis"));
    }
    if (input.has(key("cubic"))) {
        read("cubic.K", material.cubic, material.cubic != 0);
        read("cubic.K2", material.cubic2, true);
        const Vector first = direction(input, key("cubic.axes"));
        const Vector second = perpendicular(input, key("cubic.axes"), first, direction(input, key("cubic.axes"), 1));
        material.cubic_axes = {first, second, cross(first, second)};
    }
    return material;
}

Walls read_walls(const io::Case& input, const Model& model) {
    const auto key = [](const char* name) { return std::string("initial.domain_wall.") + name; };
    const Material& material = model.material;
    Walls walls{.axis = axis_index(input.choice(key("axis")))};
    const double extent = static_cast<double>(model.grid.cells[walls.axis]) * model.grid.cell_size[walls.axis];
    const bool periodic = model.grid.periodic[walls.axis];
    const double position = input.optional_number(key("position")).value_or(periodic ? extent / 4 : extent / 2);
    if (position < 0 || position > extent)
        input.fail(key("position"), fmt::format("must lie in the grid, from 0 to {:g} m", extent));
    // Round a periodic axis the walls repeat; the outer two cancel in direction and smooth the seam.
    walls.positions = {position};
    if (periodic)
        walls.positions.insert(walls.positions.end(), {position + extent / 2, position - extent / 2,
                                                       position + (position < extent / 2 ? 1 : -1) * extent});
    walls.width = input.optional_number(key("width")).value_or(material.wall_width());
    if (!std::isnormal(walls.width)) input.fail(key("width"), "missing; without both A and K it has no default");

    walls.domain = material.uniaxial != 0 ? material.easy_axis : material.cubic_axes[0];
    if (input.has(key("domain"))) walls.domain = direction(input, key("domain"));
    const Vector bloch = cross(walls.domain, coordinate_axes[walls.axis]);
    Vector centre = length(bloch) > 1e-4 ? scaled(bloch, 1 / length(bloch)) : coordinate_axes[(walls.axis + 1) % 3];
    if (input.has(key("centre"))) centre = direction(input, key("centre"));
    walls.centre = perpendicular(input, key("centre"), walls.domain, centre);
    // Each wall turns m by half a turn, and an odd number of the repeats may lie below the first.
    const auto below = std::ranges::count_if(walls.positions, [&](double other) { return other < position; });
    if (below % 2 == 1)
        std::tie(walls.domain, walls.centre) = std::pair(scaled(walls.domain, -1), scaled(walls.centre, -1));
    return walls;
}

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

    Model& model = setup.model;
    double scale = 1;
    if (input.boolean("thermal.rescale_to_lattice")) {
        if (model.material.lattice_constant == 0) {
            input.fail("thermal.rescale_to_lattice", "needs the material's lattice_constant, or a preset");
        }
        scale = std::cbrt(model.grid.cell_volume()) / model.material.lattice_constant;
    }
    model.seed = static_cast<std::uint64_t>(input.integer("thermal.seed"));
    model.correct_step_bias = input.boolean("thermal.correct_step_bias");
    model.temperatures.clear();
    for (const double temperature : setup.temperatures)
        model.temperatures.insert(model.temperatures.end(), setup.replicas, scale * temperature);
    if (model.hottest() > 0 && model.material.alpha == 0) {
        input.fail("material.0.alpha", "must be positive above 0 K: without damping the temperature has no effect");
    }
}

}  // namespace

std::vector<EnergyTerm> Setup::energy_terms() const {
    std::vector<EnergyTerm> terms;
    if (model.material.stiffness != 0) terms.push_back({"E_exchange", &Observation::exchange});
    if (model.material.uniaxial != 0) terms.push_back({"E_uniaxial", &Observation::uniaxial});
    if (model.material.has_cubic()) terms.push_back({"E_cubic", &Observation::cubic});
    if (!std::ranges::all_of(field.entries, [](const expr::Scalar& h) { return h.is(0); }))
        terms.push_back({"E_zeeman", &Observation::zeeman});
    return terms;
}

std::string Setup::prefix(std::size_t system) const {
    if (model.systems() == 1) return {};
    return fmt::format("T{}.{}", temperatures[system / replicas],
                       replicas > 1 ? fmt::format("r{}.", system % replicas) : "");
}

std::string Setup::label(std::size_t system) const {
    if (model.systems() == 1) return {};
    return fmt::format("{:g} K{}", temperatures[system / replicas],
                       replicas > 1 ? fmt::format(" r{}", system % replicas) : "");
}

std::string profile_file(std::size_t axis) { return fmt::format("profile_{}.csv", axis_names[axis]); }

Setup read_setup(const io::Case& input) {
    if (input.boolean("demag")) {
        input.fail("demag",
                   "this version cannot compute the demagnetising field; put 'demag = false' at the top of the "
                   "case to run without it");
    }
    Setup setup{.model = {read_grid(input), read_material(input)}};
    setup.model.gamma0 = input.optional_number("gamma0").value_or(setup.model.gamma0);
    setup.initial =
        input.has("initial.m") ? input.expression("initial.m") : to_expression(read_walls(input, setup.model));
    setup.field = input.expression(input.has("field.H") ? "field.H" : "field.B");
    if (input.has("field.B")) {
        for (expr::Scalar& component : setup.field.entries) component = component / mu0;
    }
    if (input.has("thermal")) read_thermal(input, setup);
    const auto profiles = input.choices("output.profiles");
    for (const std::string& name : std::set(profiles.begin(), profiles.end()))
        setup.profile_axes.push_back(axis_index(name));
    try {
        validate(setup.model);
    } catch (const InputError& error) {
        input.fail("grid.cells", error.what());
    }
    return setup;
}

void record_defaults(const Setup& setup, io::Case& input) {
    const auto record = [&](const std::string& key, double value) { input.set_default(key, fmt::format("{}", value)); };
    const Material& material = setup.model.material;
    record("gamma0", setup.model.gamma0);
    record("material.0.Ms", material.saturation);
    record("material.0.A", material.stiffness);
    record("material.0.alpha", material.alpha);
    if (material.lattice_constant != 0) record("material.0.lattice_constant", material.lattice_constant);
    if (material.uniaxial != 0) {
        record("material.0.uniaxial.K", material.uniaxial);
        input.set_default("material.0.uniaxial.axis", fmt::format("[{}]", fmt::join(material.easy_axis, ", ")));
    }
    if (material.cubic != 0) {
        record("material.0.cubic.K", material.cubic);
        record("material.0.cubic.K2", material.cubic2);
        input.set_default("material.0.cubic.axes", "[[1, 0, 0], [0, 1, 0]]");
    }
}

}  // namespace fieldkiln::llg
