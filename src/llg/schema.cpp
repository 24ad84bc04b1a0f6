#include "schema.hpp"

#include <fmt/core.h>
#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/llg/minimiser.hpp>

namespace fieldkiln::llg {
namespace {

using io::Bound;
using io::Type;
constexpr expr::Variables position = expr::position_variables;
constexpr expr::Variables anything = expr::all_variables;

io::Schema general_keys() {
    return {
        {.path = "demag", .type = Type::boolean, .fallback = "true", .doc = "Whether the demagnetising field acts."},
        {.path = "gamma0",
         .bound = Bound::positive,
         .unit = "m/(A s)",
         .doc = "mu0 times the gyromagnetic ratio. The default is mu0 times 1.7595e11 rad/(T s)."},
    };
}

io::Schema material_keys() {
    return {
        {.path = "material",
         .type = Type::tables,
         .required = true,
         .doc = "One part of the magnet. A later one wins, and a cell in none is empty. Keys given here replace those "
                "of a preset."},
        {.path = "material.where",
         .varies = position,
         .doc = "It holds the cells at whose centres this is true. Without it, it fills the grid."},
        {.path = "material.preset",
         .type = Type::choice,
         .choices = {"cobalt", "iron", "nickel"},
         .doc = "Supplies Ms, A, alpha, the anisotropy and the lattice constant."},
        {.path = "material.Ms",
         .bound = Bound::not_negative,
         .varies = position,
         .unit = "A/m",
         .doc = "Saturation magnetisation; 0 leaves the cells empty. Required without a preset."},
        {.path = "material.A",
         .bound = Bound::not_negative,
         .varies = position,
         .unit = "J/m",
         .doc = "Exchange stiffness; 0 uncouples the cells. Required without a preset."},
        {.path = "material.alpha",
         .bound = Bound::not_negative,
         .varies = position,
         .doc = "Gilbert damping. Required without a preset."},
        {.path = "material.lattice_constant",
         .bound = Bound::positive,
         .varies = position,
         .unit = "m",
         .doc = "The length a in `thermal.rescale_to_lattice`."},
        {.path = "material.uniaxial",
         .type = Type::table,
         .doc = "Uniaxial anisotropy, with energy density K (1 - (m.u)^2)."},
        {.path = "material.uniaxial.K",
         .varies = position,
         .unit = "J/m^3",
         .doc = "Positive for an easy axis, negative for an easy plane. Required unless the preset has one."},
        {.path = "material.uniaxial.axis",
         .shape = {3},
         .varies = position,
         .doc = "The direction u, of any length. Required unless the preset has one; cobalt's is x."},
        {.path = "material.cubic",
         .type = Type::table,
         .doc = "Cubic anisotropy, with energy density K (a1^2 a2^2 + a2^2 a3^2 + a3^2 a1^2) + K2 a1^2 a2^2 a3^2, "
                "where the a are the components of m along the crystal axes."},
        {.path = "material.cubic.K",
         .varies = position,
         .unit = "J/m^3",
         .doc = "The fourth-order constant. Required unless the preset has one."},
        {.path = "material.cubic.K2",
         .varies = position,
         .unit = "J/m^3",
         .fallback = "0",
         .doc = "The sixth-order constant."},
        {.path = "material.cubic.axes",
         .shape = {2, 3},
         .varies = position,
         .fallback = "[[1, 0, 0], [0, 1, 0]]",
         .doc = "Two crystal axes at right angles, of any length. The third is their cross product."},
        {.path = "material.dmi_interface",
         .varies = position,
         .unit = "J/m^2",
         .doc = "D in D (mz div m - m.grad mz), with derivatives along x and y. The sign is mumax3's, and the opposite "
                "of OOMMF's."},
        {.path = "material.dmi_bulk", .varies = position, .unit = "J/m^2", .doc = "D in D m.curl m."},
    };
}

io::Schema initial_keys() {
    return {
        {.path = "initial",
         .type = Type::table,
         .fallback = "{}",
         .doc = "The state at t = 0, the same in every system."},
        {.path = "initial.m",
         .shape = {3},
         .varies = position,
         .alternatives = {"file", "domain_wall"},
         .doc = "The direction of m at the cell centres. It is normalised. The default is along x."},
        {.path = "initial.file",
         .type = Type::file,
         .extension = "ovf",
         .alternatives = {"m", "domain_wall"},
         .doc = "In place of `m`: an OVF file of m or M, with the grid's cells or else its size. With the same cells, "
                "a zero vector leaves its cell empty."},
        {.path = "initial.domain_wall",
         .type = Type::table,
         .alternatives = {"m", "file"},
         .doc = "In place of `m`: a 180-degree wall with a tanh profile. Across a periodic axis there are two, half "
                "the length apart."},
        {.path = "initial.domain_wall.axis",
         .type = Type::choice,
         .choices = {"x", "y", "z"},
         .fallback = "\"x\"",
         .doc = "The axis that the wall lies across."},
        {.path = "initial.domain_wall.position",
         .unit = "m",
         .doc = "Along that axis. The default is the middle, or a quarter of a periodic axis."},
        {.path = "initial.domain_wall.width",
         .bound = Bound::positive,
         .unit = "m",
         .doc = "delta in tanh(x / delta). The default is sqrt(A / abs(K)) of the first material."},
        {.path = "initial.domain_wall.domain",
         .shape = {3},
         .doc = "The direction of m above the wall. The default is the first material's easy axis, else the first "
                "crystal axis."},
        {.path = "initial.domain_wall.centre",
         .shape = {3},
         .doc = "The direction of m in the wall, at right angles to `domain`. The default gives a Bloch wall, or a "
                "transverse one if `domain` lies along `axis`."},
    };
}

io::Schema drive_keys() {
    constexpr const char* thickness =
        "Of the free layer. The default is that of all the layers of cells along z that hold any magnet.";
    return {
        {.path = "field", .type = Type::table, .fallback = "{}", .doc = "The applied field."},
        {.path = "field.H",
         .shape = {3},
         .varies = anything,
         .unit = "A/m",
         .fallback = "[0, 0, 0]",
         .alternatives = {"B"},
         .doc = "The field."},
        {.path = "field.B",
         .shape = {3},
         .varies = anything,
         .unit = "T",
         .alternatives = {"H"},
         .doc = "In place of `H`: mu0 times the field."},
        {.path = "zhang_li",
         .type = Type::table,
         .doc = "The torque of a spin-polarised current that flows in the magnet."},
        {.path = "zhang_li.J",
         .shape = {3},
         .varies = anything,
         .unit = "A/m^2",
         .required = true,
         .doc = "The current density. Textures drift against it, with the electrons."},
        {.path = "zhang_li.P", .varies = position, .required = true, .doc = "Its spin polarisation."},
        {.path = "zhang_li.beta",
         .varies = position,
         .fallback = "0",
         .doc = "The non-adiabaticity, which mumax3 calls xi."},
        {.path = "slonczewski",
         .type = Type::table,
         .doc = "The torque of a current that comes through a fixed layer."},
        {.path = "slonczewski.J",
         .varies = anything,
         .unit = "A/m^2",
         .required = true,
         .doc = "The current density. A positive one turns m towards p."},
        {.path = "slonczewski.p",
         .shape = {3},
         .varies = position,
         .required = true,
         .doc = "The direction of the fixed layer, of any length."},
        {.path = "slonczewski.P", .varies = position, .required = true, .doc = "The spin polarisation."},
        {.path = "slonczewski.Lambda",
         .bound = Bound::positive,
         .varies = position,
         .fallback = "1",
         .doc = "The asymmetry of the torque between the parallel and the antiparallel state; 1 for none."},
        {.path = "slonczewski.field_like",
         .varies = position,
         .fallback = "0",
         .doc = "The efficiency eps' of the field-like torque."},
        {.path = "slonczewski.thickness", .bound = Bound::positive, .varies = position, .unit = "m", .doc = thickness},
        {.path = "spin_orbit",
         .type = Type::table,
         .doc = "The torque of a current in a neighbouring layer of heavy metal."},
        {.path = "spin_orbit.J",
         .varies = anything,
         .unit = "A/m^2",
         .required = true,
         .doc = "The current density in that layer."},
        {.path = "spin_orbit.p",
         .shape = {3},
         .varies = position,
         .required = true,
         .doc = "The direction of the spins that it sends into the magnet, of any length."},
        {.path = "spin_orbit.damping_like",
         .varies = position,
         .required = true,
         .doc = "The spin Hall angle. If it and J are positive, m turns towards p."},
        {.path = "spin_orbit.field_like",
         .varies = position,
         .fallback = "0",
         .doc = "The efficiency of the field-like torque, on the same scale."},
        {.path = "spin_orbit.thickness", .bound = Bound::positive, .varies = position, .unit = "m", .doc = thickness},
    };
}

io::Schema thermal_keys() {
    return {
        {.path = "thermal",
         .type = Type::table,
         .doc = "Thermal noise and time averages. All temperatures and replicas advance together, as one batch of "
                "systems."},
        {.path = "thermal.temperature",
         .shape = {io::any_length},
         .bound = Bound::not_negative,
         .unit = "K",
         .required = true,
         .doc = "One system, or set of replicas, for each."},
        {.path = "thermal.scale",
         .bound = Bound::not_negative,
         .varies = anything,
         .doc = "A factor on the temperature, for a gradient or a pulse of heat."},
        {.path = "thermal.replicas",
         .type = Type::integer,
         .bound = Bound::positive,
         .fallback = "1",
         .doc = "Systems with independent noise at each temperature. Their averages are pooled."},
        {.path = "thermal.rescale_to_lattice",
         .type = Type::boolean,
         .fallback = "false",
         .doc = "Draws the noise for T dx / a, with dx the cube root of the cell's volume and a the lattice constant, "
                "so that the Curie point does not depend on the cell size."},
        {.path = "thermal.correct_step_bias",
         .type = Type::boolean,
         .fallback = "true",
         .doc = "Scales the noise so that averages lose their error of first order in dt. With `false` the scheme is "
                "plain stochastic Heun."},
        {.path = "thermal.seed",
         .type = Type::integer,
         .bound = Bound::not_negative,
         .fallback = "0",
         .doc = "The same seed gives the same noise."},
        {.path = "thermal.average_from",
         .bound = Bound::not_negative,
         .unit = "s",
         .doc = "Averages take every step from this time on. Without it they take the second half of the run."},
    };
}

io::Key max_torque(const std::string& table) {
    return {.path = table + ".max_torque",
            .bound = Bound::not_negative,
            .unit = "A/m",
            .fallback = fmt::format("{}", Minimisation{}.max_torque),
            .doc = "Stops once m x H is no larger in any cell, or else at the floor that rounding sets."};
}

io::Key max_iterations(const std::string& table) {
    return {.path = table + ".max_iterations",
            .type = Type::integer,
            .bound = Bound::positive,
            .fallback = fmt::format("{}", Minimisation{}.max_iterations),
            .doc = "The run fails if one minimum takes more."};
}

io::Schema static_keys() {
    return {
        {.path = "minimize",
         .type = Type::table,
         .doc = "Takes the initial state to the nearest minimum of the energy, before anything else."},
        {.path = "minimize.H",
         .shape = {3},
         .unit = "A/m",
         .alternatives = {"B"},
         .doc = "A uniform field for this stage alone. Without it, [field] acts as at t = 0."},
        {.path = "minimize.B",
         .shape = {3},
         .unit = "T",
         .alternatives = {"H"},
         .doc = "In place of `H`: mu0 times the field."},
        {.path = "minimize.nudge",
         .type = Type::boolean,
         .doc = "With true, the result is turned by 0.01 rad and minimised again, so that a saddle is not taken for a "
                "minimum; with false it is not. Without this key that is done for a uniform start, whose result gives "
                "way only to an energy lower by 5 %."},
        max_torque("minimize"),
        max_iterations("minimize"),
        {.path = "hysteresis",
         .type = Type::table,
         .doc = "In place of [time]: minimises the energy at each field of a path, from the state at the field before. "
                "The field adds to [field] at t = 0."},
        {.path = "hysteresis.H",
         .shape = {io::any_length, 3},
         .unit = "A/m",
         .required = true,
         .alternatives = {"B"},
         .doc = "The corners of the path, which runs straight between them."},
        {.path = "hysteresis.B",
         .shape = {io::any_length, 3},
         .unit = "T",
         .alternatives = {"H"},
         .doc = "In place of `H`: mu0 times the field."},
        {.path = "hysteresis.steps",
         .type = Type::integer,
         .shape = {io::any_length},
         .bound = Bound::positive,
         .required = true,
         .doc = "The equal steps from one corner to the next: one number for all legs, or one for each."},
        {.path = "hysteresis.fields_every",
         .type = Type::integer,
         .bound = Bound::not_negative,
         .doc = "A snapshot at every so many points, under the point's number; 0 writes none. Without it there is one, "
                "at the last."},
        max_torque("hysteresis"),
        max_iterations("hysteresis"),
    };
}

io::Schema run_keys() {
    return {
        {.path = "time.integrator",
         .type = Type::choice,
         .choices = {"dormand_prince", "rk4", "heun"},
         .doc = "The default is `dormand_prince` for one system at 0 K, which adapts its steps unless `dt` is given. "
                "Above 0 K it is `heun`, and nothing else will do."},
        {.path = "time.tolerance",
         .bound = Bound::positive,
         .doc = "For adaptive steps: the largest error of m in any cell in one step, and less for a small motion. The "
                "default is 1e-6."},
        {.path = "time.max_dt",
         .bound = Bound::positive,
         .unit = "s",
         .doc = "For adaptive steps: the longest. The default is the width of the narrowest pulse found in the fields "
                "and currents."},
        {.path = "output.profiles",
         .type = Type::choice,
         .shape = {io::any_length},
         .choices = {"x", "y", "z"},
         .fallback = "[]",
         .doc = "For each of these axes, the mean of m over every cross-section goes to profile_AXIS.csv."},
        {.path = "output.profiles_every",
         .bound = Bound::positive,
         .unit = "s",
         .doc = "Profiles fall exactly on multiples of this time. Without it they are taken at the start and the end."},
        {.path = "output.ovf",
         .type = Type::boolean,
         .doc = "Whether each snapshot is also written as OVF 2.0, one file for each system. The default is true for a "
                "single system."},
        {.path = "output.topological_charge",
         .type = Type::boolean,
         .fallback = "false",
         .doc = "Adds that column to table.csv."},
    };
}

}  // namespace

io::Schema schema() {
    io::Schema keys;
    for (const io::Schema& part : {general_keys(), driver::grid_keys(), material_keys(), initial_keys(), drive_keys(),
                                   thermal_keys(), static_keys(), run_keys()})
        keys.insert(keys.end(), part.begin(), part.end());
    return keys;
}

}  // namespace fieldkiln::llg
