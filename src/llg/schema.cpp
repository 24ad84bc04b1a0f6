#include "schema.hpp"

#include <fieldkiln/driver/common_keys.hpp>

namespace fieldkiln::llg {

io::Schema schema() {
    using io::Bound;
    using io::Type;
    constexpr expr::Variables time = expr::only(expr::Variable::t);
    io::Schema keys{
{.path = "demag", .type = Type::boolean, .fallback = "true", .doc = "The demagnetising field. This version cannot compute it, so a case must say `demag = false`."},
{.path = "gamma0", .bound = Bound::positive, .unit = "m/(A s)", .doc = "mu0 times the gyromagnetic ratio. The default is mu0 times 1.7595e11 rad/(T s)."},
    };
    const io::Schema sections{
{.path = "material", .type = Type::tables, .required = true, .doc = "The magnet: one material, which fills the grid. Keys given here replace those of a preset."},
{.path = "material.preset", .type = Type::choice, .choices = {"cobalt", "iron", "nickel"}, .doc = "Supplies Ms, A, alpha, the anisotropy and the lattice constant."},
{.path = "material.Ms", .bound = Bound::positive, .unit = "A/m", .doc = "Saturation magnetisation. Required without a preset."},
{.path = "material.A", .bound = Bound::not_negative, .unit = "J/m", .doc = "Exchange stiffness; 0 uncouples the cells. Required without a preset."},
{.path = "material.alpha", .bound = Bound::not_negative, .doc = "Gilbert damping. Required without a preset."},
{.path = "material.lattice_constant", .bound = Bound::positive, .unit = "m", .doc = "The length a in `thermal.rescale_to_lattice`."},
{.path = "material.uniaxial", .type = Type::table, .doc = "Uniaxial anisotropy, with energy density K (1 - (m.u)^2)."},
{.path = "material.uniaxial.K", .unit = "J/m^3", .doc = "Positive for an easy axis, negative for an easy plane. Required unless the preset has one."},
{.path = "material.uniaxial.axis", .shape = {3}, .doc = "The direction u, of any length. Required unless the preset has one; cobalt's is x."},
{.path = "material.cubic", .type = Type::table, .doc = "Cubic anisotropy, with energy density K (a1^2 a2^2 + a2^2 a3^2 + a3^2 a1^2) + K2 a1^2 a2^2 a3^2, where the a are the components of m along the crystal axes."},
{.path = "material.cubic.K", .unit = "J/m^3", .doc = "The fourth-order constant. Required unless the preset has one."},
{.path = "material.cubic.K2", .unit = "J/m^3", .fallback = "0", .doc = "The sixth-order constant."},
{.path = "material.cubic.axes", .shape = {2, 3}, .fallback = "[[1, 0, 0], [0, 1, 0]]", .doc = "Two crystal axes at right angles, of any length. The third is their cross product."},
{.path = "initial", .type = Type::table, .fallback = "{}", .doc = "The state at t = 0, the same in every system."},
{.path = "initial.m", .shape = {3}, .varies = expr::position_variables, .fallback = "[1, 0, 0]", .alternative = "domain_wall", .doc = "The direction of m at the cell centres. It is normalised."},
{.path = "initial.domain_wall", .type = Type::table, .alternative = "m", .doc = "In place of `m`: a 180-degree wall with a tanh profile. Across a periodic axis there are two, half the length apart."},
{.path = "initial.domain_wall.axis", .type = Type::choice, .choices = {"x", "y", "z"}, .fallback = "\"x\"", .doc = "The axis that the wall lies across."},
{.path = "initial.domain_wall.position", .unit = "m", .doc = "Along that axis. The default is the middle, or a quarter of a periodic axis."},
{.path = "initial.domain_wall.width", .bound = Bound::positive, .unit = "m", .doc = "delta in tanh(x / delta). The default is sqrt(A / abs(K))."},
{.path = "initial.domain_wall.domain", .shape = {3}, .doc = "The direction of m above the wall. The default is the easy axis, else the first crystal axis."},
{.path = "initial.domain_wall.centre", .shape = {3}, .doc = "The direction of m in the wall, at right angles to `domain`. The default gives a Bloch wall, or a transverse one if `domain` lies along `axis`."},
{.path = "field", .type = Type::table, .fallback = "{}", .doc = "A uniform applied field, which may vary in time."},
{.path = "field.H", .shape = {3}, .varies = time, .unit = "A/m", .fallback = "[0, 0, 0]", .alternative = "B", .doc = "The field."},
{.path = "field.B", .shape = {3}, .varies = time, .unit = "T", .alternative = "H", .doc = "In place of `H`: mu0 times the field."},
{.path = "thermal", .type = Type::table, .doc = "Thermal noise and time averages. All temperatures and replicas advance together, as one batch of systems."},
{.path = "thermal.temperature", .shape = {io::any_length}, .bound = Bound::not_negative, .unit = "K", .required = true, .doc = "One system, or set of replicas, for each."},
{.path = "thermal.replicas", .type = Type::integer, .bound = Bound::positive, .fallback = "1", .doc = "Systems with independent noise at each temperature. Their averages are pooled."},
{.path = "thermal.rescale_to_lattice", .type = Type::boolean, .fallback = "false", .doc = "Draws the noise for T dx / a, with dx the cube root of the cell's volume and a the lattice constant, so that the Curie point does not depend on the cell size."},
{.path = "thermal.seed", .type = Type::integer, .bound = Bound::not_negative, .fallback = "0", .doc = "The same seed gives the same noise."},
{.path = "thermal.average_from", .bound = Bound::not_negative, .unit = "s", .doc = "Averages take every step from this time on. Without it they take the second half of the run."},
{.path = "time.integrator", .type = Type::choice, .choices = {"heun"}, .fallback = "\"heun\"", .doc = "Heun's predictor-corrector, with m normalised after each step."},
{.path = "output.profiles", .type = Type::choice, .shape = {io::any_length}, .choices = {"x", "y", "z"}, .fallback = "[]", .doc = "For each of these axes, the mean of m over every cross-section goes to profile_AXIS.csv."},
{.path = "output.profiles_every", .bound = Bound::positive, .unit = "s", .doc = "Profiles fall exactly on multiples of this time. Without it they are taken at the start and the end."},
    };
    for (const io::Schema& part : {driver::grid_keys(), sections}) keys.insert(keys.end(), part.begin(), part.end());
    return keys;
}

}  // namespace fieldkiln::llg
