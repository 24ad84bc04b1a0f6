// Every term of the effective field, in A/m, with its energy density, and the slope of m that they give.
//
// Needs:   noise.cl, grid.cl, vectors.cl, spin.cl, place.cl
// Defines: ACTIVE (a bit for each term that is compiled in); CONSERVATIVE, if only those with an energy are;
//          AXIS0, AXIS1, AXIS2 (which of x, y and z each storage axis is)

// Mirrored by llg::Term. The first ENERGIES have an energy; Zhang-Li is a torque without a field.
enum {
    EXCHANGE,
    UNIAXIAL_TERM,
    CUBIC_TERM,
    ZEEMAN,
    DEMAG,
    INTERFACE_TERM,
    BULK_TERM,
    SLONCZEWSKI,
    SPIN_ORBIT,
    THERMAL,
    ZHANG_LI
};
#define ENERGIES SLONCZEWSKI
#define FIELDS ZHANG_LI
#ifdef CONSERVATIVE
#define IS_ACTIVE(term) ((ACTIVE >> (term) & 1) != 0 && (term) < ENERGIES)
#else
#define IS_ACTIVE(term) ((ACTIVE >> (term) & 1) != 0)
#endif

#define MU0 REAL_C(1.2566370614359173e-6)
#define HBAR_OVER_E_MU0 REAL_C(5.237884324336978e-10)
#define BOHR_MAGNETON_OVER_E REAL_C(5.7883818060350026e-5)

// Mirrored by llg::Conditions.
typedef struct {
    real uniform[PARAMETERS];
    real inverse_size[3];            // of a cell, by storage axis
    real added_field[3], own_field;  // the applied field is the first plus the second times the parameter FIELD
    real gamma0, dt;                 // the step sets the strength of the noise, and 0 turns it off
} Conditions;

typedef struct {
    Vec3 m, total, field[FIELDS];
    vreal present;  // 0 in an empty cell, else 1
    vreal energy[ENERGIES];
    vreal stiffness;  // a bound on how fast the field turns with m, apart from demag
    Vec3 drift;       // (J.grad) m
} Terms;

// e x v, for the unit vector e of x, y or z.
INLINE Vec3 axis_cross(const int e, const Vec3 v) {
    return e == 0 ? (Vec3){0, -v.z, v.y} : e == 1 ? (Vec3){v.z, 0, -v.x} : (Vec3){-v.y, v.x, 0};
}

// The terms that couple a cell to its two neighbours along one axis, as yet without the factor 2 / (mu0 Ms).
INLINE void add_bonds(Terms* t, global const real* state, const Place* at, const Conditions* c, const int axis) {
    const int e = axis == 0 ? AXIS0 : axis == 1 ? AXIS1 : AXIS2;
    const real inverse = c->inverse_size[axis];
#pragma unroll
    for (int side = -1; side <= 1; side += 2) {
        const Neighbour other = neighbour(state, at, t->m, axis, side);
        const Vec3 difference = minus(other.m, t->m);
        const real central = REAL_C(0.5) * side * inverse;
        if (IS_ACTIVE(EXCHANGE)) {
            const vreal strength = bond_parameter(at, STIFFNESS, axis, side) * (inverse * inverse);
            t->field[EXCHANGE] = plus_times(t->field[EXCHANGE], strength, difference);
            t->stiffness += 2 * strength * other.present;
            t->energy[EXCHANGE] += REAL_C(0.5) * strength * dot3(difference, difference);
        }
        if (IS_ACTIVE(INTERFACE_TERM) && e != 2) {
            // (dx mz, 0, -dx mx) is y x dx m, and (0, dy mz, -dy my) is -x x dy m.
            const vreal strength = bond_parameter(at, DMI_INTERFACE, axis, side) * other.present * central;
            t->stiffness += 2 * fabs(strength);
            t->field[INTERFACE_TERM] =
                plus_times(t->field[INTERFACE_TERM], e == 0 ? strength : -strength, axis_cross(1 - e, other.m));
        }
        if (IS_ACTIVE(BULK_TERM)) {
            const vreal strength = bond_parameter(at, DMI_BULK, axis, side) * other.present * central;
            t->stiffness += 2 * fabs(strength);
            t->field[BULK_TERM] = plus_times(t->field[BULK_TERM], -strength, axis_cross(e, other.m));
        }
        if (IS_ACTIVE(ZHANG_LI))
            t->drift = plus_times(t->drift, parameter(at, ZHANG_LI_CURRENT + e) * central, difference);
    }
}

// hbar J / (mu0 e Ms d) (damping_like m x p + field_like p)
INLINE Vec3 spin_current_field(const Vec3 m, const Vec3 p, const vreal current_per_moment, const vreal damping_like,
                               const vreal field_like) {
    return times(HBAR_OVER_E_MU0 * current_per_moment, plus_times(times(field_like, p), damping_like, cross3(m, p)));
}

INLINE void add_spin_currents(Terms* t, const Place* at, const vreal per_saturation) {
    if (IS_ACTIVE(SLONCZEWSKI)) {
        const Vec3 p = parameters3(at, SLONCZEWSKI_DIRECTION);
        const vreal lambda2 = parameter(at, SLONCZEWSKI_LAMBDA) * parameter(at, SLONCZEWSKI_LAMBDA);
        t->field[SLONCZEWSKI] = spin_current_field(
            t->m, p, parameter(at, SLONCZEWSKI_CURRENT) * per_saturation / parameter(at, SLONCZEWSKI_THICKNESS),
            parameter(at, SLONCZEWSKI_POLARISATION) * lambda2 / (lambda2 + 1 + (lambda2 - 1) * dot3(t->m, p)),
            parameter(at, SLONCZEWSKI_FIELD_LIKE));
    }
    if (IS_ACTIVE(SPIN_ORBIT)) {
        t->field[SPIN_ORBIT] = spin_current_field(
            t->m, parameters3(at, SPIN_ORBIT_DIRECTION),
            parameter(at, SPIN_ORBIT_CURRENT) * per_saturation / parameter(at, SPIN_ORBIT_THICKNESS),
            REAL_C(0.5) * parameter(at, SPIN_ORBIT_DAMPING_LIKE), REAL_C(0.5) * parameter(at, SPIN_ORBIT_FIELD_LIKE));
    }
}

// `normals` are three standard deviates.
INLINE Terms terms_at(global const real* state, global const real* demag, const Place* at, const Conditions* c,
                      const Vec3 normals, const real temperature) {
    Terms t;
    t.m = load(state, at);
    t.present = HOLES ? one_if_positive(dot3(t.m, t.m)) : (vreal)1;
    t.total = ZERO3;
    t.drift = ZERO3;
    t.stiffness = 0;
#pragma unroll
    for (int term = 0; term < FIELDS; ++term) t.field[term] = ZERO3;
    t.energy[EXCHANGE] = 0;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        if (is_coupled(axis)) add_bonds(&t, state, at, c, axis);
    }
    const vreal saturation = parameter(at, SATURATION), per_saturation = 1 / saturation;
    const vreal per_energy = 2 / MU0 * per_saturation;
    t.field[EXCHANGE] = times(per_energy, t.field[EXCHANGE]);
    t.field[INTERFACE_TERM] = times(per_energy, t.field[INTERFACE_TERM]);
    t.field[BULK_TERM] = times(per_energy, t.field[BULK_TERM]);

    const Vec3 easy = parameters3(at, EASY_DIRECTION);
    const Vec3 crystal[3] = {parameters3(at, CRYSTAL_AXES), parameters3(at, CRYSTAL_AXES + 3),
                             parameters3(at, CRYSTAL_AXES + 6)};
    const vreal k = parameter(at, UNIAXIAL), k1 = parameter(at, CUBIC), k2 = parameter(at, CUBIC2);
    const CubicEnergy cubic = cubic_energy(t.m, crystal);
    t.field[UNIAXIAL_TERM] = plus_uniaxial(ZERO3, t.m, per_energy * k, easy);
    t.field[CUBIC_TERM] = plus_cubic(ZERO3, t.m, per_energy * k1, per_energy * k2, crystal);
    t.energy[UNIAXIAL_TERM] = k * uniaxial_energy(t.m, easy);
    t.energy[CUBIC_TERM] = k1 * cubic.first + k2 * cubic.second;

    t.field[ZEEMAN] = plus_times(broadcast(c->added_field), c->own_field, parameters3(at, FIELD));
    t.stiffness =
        per_energy * (t.stiffness + fabs(k) + fabs(k1) + fabs(k2) / 2) + sqrt(dot3(t.field[ZEEMAN], t.field[ZEEMAN]));
    if (IS_ACTIVE(DEMAG)) t.field[DEMAG] = load(demag, at);
#pragma unroll
    for (int term = ZEEMAN; term < ENERGIES; ++term)
        t.energy[term] = (term == ZEEMAN ? -MU0 : -MU0 / 2) * saturation * dot3(t.m, t.field[term]);
    add_spin_currents(&t, at, per_saturation);
    if (IS_ACTIVE(THERMAL) && c->dt > 0) {
        t.field[THERMAL] =
            times(THERMAL_DEVIATION(parameter(at, NOISE) * rsqrt(c->dt), parameter(at, NOISE_BIAS) * c->dt,
                                    temperature * parameter(at, TEMPERATURE_SCALE)),
                  normals);
    }
#pragma unroll
    for (int term = 0; term < FIELDS; ++term) {
        if (IS_ACTIVE(term)) t.total = plus(t.total, t.field[term]);
    }
    return t;
}

// dm/dt divided by gamma0, and so in A/m.
INLINE Vec3 slope_of(const Terms* t, const Place* at, const Conditions* c) {
    const vreal alpha = parameter(at, ALPHA);
    Vec3 slope = precession(t->m, t->total, alpha);
    if (IS_ACTIVE(ZHANG_LI)) {
        const vreal beta = parameter(at, ZHANG_LI_BETA);
        const vreal speed = -BOHR_MAGNETON_OVER_E * parameter(at, ZHANG_LI_POLARISATION) /
                            (c->gamma0 * parameter(at, SATURATION) * (1 + beta * beta));
        const Vec3 once = cross3(t->m, times(speed, t->drift));
        slope = plus_times(plus_times(slope, beta - alpha, once), 1 + alpha * beta, cross3(t->m, once));
    }
    return times(1 / (1 + alpha * alpha), slope);
}

// An empty cell stays empty.
INLINE Vec3 unit_or_empty(const Terms* t, const Vec3 v) {
    return HOLES ? times(t->present, normalised(plus_along(v, 1 - t->present, ZERO3, 0))) : normalised(v);
}
