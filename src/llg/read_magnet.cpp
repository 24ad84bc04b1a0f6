// The grid, the materials and the drives of a case.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "read_case.hpp"

namespace fieldkiln::llg {

using namespace param;

namespace {

Grid read_grid(const io::Case& input) {
    Grid grid;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        grid.cells[axis] = static_cast<std::size_t>(input.numbers("grid.cells")[axis]);
        grid.cell_size[axis] = input.numbers("grid.cell_size")[axis];
    }
    for (const std::string& name : input.choices("grid.periodic")) grid.periodic[axis_index(name)] = true;
    return grid;
}

std::string material_key(std::size_t index, std::string_view name) {
    return fmt::format("material.{}.{}", index, name);
}

Region read_region(const io::Case& input, std::size_t index) {
    const auto has = [&](const char* name) { return input.has(material_key(index, name)); };
    const Material base = has("preset") ? preset(input.choice(material_key(index, "preset"))) : Material{};
    Region region{Parameters(base)};
    if (has("where")) region.where = input.expression(material_key(index, "where")).entries[0];
    for (const ParameterName& name : parameter_names()) {
        if (name.first < field && has(name.key))
            region.material.set(name.first, input.expression(material_key(index, name.key)));
    }
    const auto require = [&](const char* name, bool supplied) {
        if (!supplied && !has(name)) input.fail(material_key(index, name), "missing; give it, or a preset that has it");
    };
    require("Ms", has("preset"));
    for (const char* name : {"A", "alpha"}) require(name, has("preset") || region.material[saturation].is(0));
    require("uniaxial.K", !has("uniaxial") || base.uniaxial != 0);
    require("uniaxial.axis", base.uniaxial != 0 || region.material[uniaxial].is(0));
    require("cubic.K", !has("cubic") || base.cubic != 0);
    return region;
}

}  // namespace

Magnet read_magnet(const io::Case& input) {
    Magnet magnet{.grid = read_grid(input), .demag = input.boolean("demag")};
    magnet.gamma0 = input.optional_number("gamma0").value_or(magnet.gamma0);
    for (std::size_t index = 0; index < input.count("material"); ++index)
        magnet.regions.push_back(read_region(input, index));
    for (const ParameterName& name : parameter_names()) {
        if (name.first >= field && name.key != nullptr && input.has(name.key))
            magnet.drives.set(name.first, input.expression(name.key));
    }
    if (input.has("field.B")) {
        expr::Value h = input.expression("field.B");
        for (expr::Scalar& component : h.entries) component = component / mu0;
        magnet.drives.set(field, h);
    }
    return magnet;
}

std::string key_of(const ParameterError& error, const io::Case& input) {
    if (!error.parameter) return material_key(error.region, "where");
    const auto names = parameter_names();
    const ParameterName& name = *(std::ranges::upper_bound(names, *error.parameter, {}, &ParameterName::first) - 1);
    if (name.first < field) return material_key(error.region, name.key);
    return name.first == field && input.has("field.B") ? "field.B" : name.key == nullptr ? "thermal" : name.key;
}

void record_defaults(const Magnet& magnet, io::Case& input) {
    input.set_default("gamma0", fmt::format("{}", magnet.gamma0));
    for (std::size_t index = 0; index < magnet.regions.size(); ++index) {
        if (!input.has(material_key(index, "preset"))) continue;
        const auto record = [&](const char* name, const auto& value) {
            input.set_default(material_key(index, name), fmt::format("{}", value));
        };
        const Material material = preset(input.choice(material_key(index, "preset")));
        record("Ms", material.saturation);
        record("A", material.stiffness);
        record("alpha", material.alpha);
        record("lattice_constant", material.lattice_constant);
        if (material.uniaxial != 0) {
            record("uniaxial.K", material.uniaxial);
            record("uniaxial.axis", material.easy_axis);
        }
        if (material.cubic != 0) {
            record("cubic.K", material.cubic);
            record("cubic.K2", material.cubic2);
            record("cubic.axes", "[[1, 0, 0], [0, 1, 0]]");
        }
    }
}

}  // namespace fieldkiln::llg
