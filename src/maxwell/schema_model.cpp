// The keys of the method, the materials and the boundaries.
#include "schema.hpp"

namespace fieldkiln::maxwell {

using io::Bound;
using io::Type;
constexpr expr::Variables position = expr::position_variables;

io::Schema general_keys() {
    return {
        {.path = "order",
         .type = Type::integer,
         .bound = Bound::positive,
         .fallback = "3",
         .doc = "The degree of the polynomials in each cell, from 1 to 6."},
        {.path = "flux",
         .bound = Bound::not_negative,
         .choices = {"upwind", "centred", "centered"},
         .fallback = "\"upwind\"",
         .doc = "Upwind (1) damps what the mesh cannot resolve. Centred (0) conserves energy. A number lies between."},
        {.path = "time.integrator",
         .type = Type::choice,
         .choices = {"low_storage_rk", "rk4", "heun", "leapfrog"},
         .fallback = "\"low_storage_rk\"",
         .doc = "The first two have order 4. `heun` has order 2 and needs the upwind flux. `leapfrog` has order 2 with "
                "the centred flux."},
    };
}

io::Schema material_keys() {
    return {
        {.path = "material",
         .type = Type::tables,
         .doc = "Each cell needs exactly one; with none at all, the mesh is vacuum. Expressions are sampled at the "
                "centre of each cell."},
        groups_key("material", false, "Its volumes. Without this key it fills all that the others leave."),
        {.path = "material.eps_r",
         .varies = position,
         .fallback = "1",
         .doc = "Relative permittivity, above 0; with poles, that at infinite frequency."},
        {.path = "material.mu_r",
         .bound = Bound::positive,
         .varies = position,
         .fallback = "1",
         .doc = "Relative permeability."},
        {.path = "material.sigma",
         .bound = Bound::not_negative,
         .varies = position,
         .unit = "S/m",
         .fallback = "0",
         .doc = "Conductivity."},
        {.path = "material.poles",
         .type = Type::tables,
         .doc = "Each adds to the relative permittivity at the angular frequency w."},
        {.path = "material.poles.kind",
         .type = Type::choice,
         .choices = {"drude", "lorentz", "debye"},
         .required = true,
         .doc = "Drude adds -omega^2/(w^2 + i gamma w), Lorentz delta_eps omega^2/(omega^2 - w^2 - i gamma w), and "
                "Debye delta_eps/(1 - i w tau)."},
        {.path = "material.poles.omega",
         .bound = Bound::positive,
         .unit = "rad/s",
         .doc = "The plasma frequency of a Drude pole, or the resonance of a Lorentz pole."},
        {.path = "material.poles.gamma",
         .bound = Bound::not_negative,
         .unit = "1/s",
         .doc = "The damping of either. The default is 0."},
        {.path = "material.poles.delta_eps",
         .bound = Bound::positive,
         .doc = "The strength of a Lorentz or Debye pole."},
        {.path = "material.poles.tau",
         .bound = Bound::positive,
         .unit = "s",
         .doc = "The relaxation time of a Debye pole."},
    };
}

io::Schema boundary_keys() {
    return {
        {.path = "boundary",
         .type = Type::tables,
         .doc = "Outer faces in no boundary or port are PEC. An inner face gets the boundary on both sides."},
        groups_key(
            "boundary", false,
            "Its surfaces; if periodic, two, one a translation of the other. Without this key it takes all outer "
            "faces that are left."),
        {.path = "boundary.kind",
         .type = Type::choice,
         .choices = {"pec", "pmc", "impedance", "absorbing", "periodic"},
         .required = true,
         .doc = "`pec` and `pmc` are perfect electric and magnetic conductors. `absorbing` reflects nothing at normal "
                "incidence."},
        {.path = "boundary.impedance",
         .bound = Bound::positive,
         .unit = "ohm",
         .doc = "The surface impedance of that kind."},
        {.path = "pml",
         .type = Type::tables,
         .doc = "A perfectly matched layer: slabs along the axes, round the box of all other cells. Back it with an "
                "absorbing boundary."},
        {.path = "pml.groups",
         .type = Type::groups,
         .required = true,
         .alternatives = {"where"},
         .doc = "Its volumes, which need a material too."},
        {.path = "pml.where",
         .varies = position,
         .alternatives = {"groups"},
         .doc = "In place of `groups`: it holds the cells at whose centres this is true."},
        {.path = "pml.reflection",
         .bound = Bound::positive,
         .doc = "The amplitude that it is to send back at normal incidence. The default is 1e-4."},
        {.path = "pml.power",
         .bound = Bound::not_negative,
         .doc = "The absorption grows as this power of the depth. The default is 2."},
        {.path = "pml.shift",
         .bound = Bound::not_negative,
         .unit = "1/s",
         .doc = "It absorbs little below this angular frequency, which keeps long runs stable. The default is a "
                "hundredth of the wave speed over the thickness."},
    };
}

}  // namespace fieldkiln::maxwell
