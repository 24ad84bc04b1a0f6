// Both stages of the fused Heun step, for one material in a uniform field, at one cell or at LANES side by side.
//
// A field is held as the angle it turns m through in one step, h = H dt gamma0 / (1 + alpha^2), so nothing
// underflows in single precision. Then dm = -m x (h + alpha m x h).
//
// Needs:   lanes.cl, noise.cl, heun.cl, grid.cl, vectors.cl, spin.cl
// Defines: UNIAXIAL, CUBIC, THERMAL

// Mirrored by llg::Coefficients on the host. Arrays are flat, since Mesa gets the size of nested ones wrong.
typedef struct {
    real exchange[3];     // field per second difference, by storage axis
    real bond_energy[3];  // relative energy of a bond, by storage axis
    real applied[6];      // at the start and the end of the step
    real alpha;
    real noise;       // standard deviation of the thermal field at 1 K
    real noise_bias;  // relative gain of its variance, per kelvin
    real uniaxial, easy_axis[3];
    real cubic[2], cubic_axes[9];  // fields of K and K2
} Coefficients;

// The neighbours below and above a cell along each storage axis.
typedef struct {
    Vec3 below[3], above[3];
} Neighbours;

// What is summed over a system; mirrored by llg::Sum on the host.
enum { SUM_X, SUM_Y, SUM_Z, SUM_EXCHANGE, SUM_UNIAXIAL, SUM_CUBIC, SUM_CUBIC2, SUMS };

#define CRYSTAL_AXES(c) {broadcast((c)->cubic_axes), broadcast((c)->cubic_axes + 3), broadcast((c)->cubic_axes + 6)}

INLINE real thermal_deviation(const Coefficients* c, const real temperature) {
    return THERMAL_DEVIATION(c->noise, c->noise_bias, temperature);
}

// The change of m over one step, in the field at its start (stage 0) or its end (stage 1).
INLINE Vec3 change_of(const Vec3 m, const Neighbours* near, const Vec3 thermal, const Coefficients* c,
                      const int stage) {
    Vec3 h = THERMAL ? plus(thermal, broadcast(c->applied + 3 * stage)) : broadcast(c->applied + 3 * stage);
    // The Laplacian's centre term is parallel to m and exerts no torque. Leaving it out adds a rounding error of
    // eps omega dt, which in a stable step is below that of storing m.
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_coupled(axis)) continue;
        h = plus_times(h, c->exchange[axis], plus(near->below[axis], near->above[axis]));
    }
    const Vec3 crystal[3] = CRYSTAL_AXES(c);
    if (UNIAXIAL) h = plus_uniaxial(h, m, c->uniaxial, broadcast(c->easy_axis));
    if (CUBIC) h = plus_cubic(h, m, c->cubic[0], c->cubic[1], crystal);
    return precession(m, h, c->alpha);
}

INLINE Vec3 predict(const Vec3 m, const Neighbours* near, const Vec3 thermal, const Coefficients* c) {
    const Vec3 dm = change_of(m, near, thermal, c, 0);
    return (Vec3){heun_predict(m.x, dm.x), heun_predict(m.y, dm.y), heun_predict(m.z, dm.z)};
}

// The new unit vector, from the old one and the predictor p with its neighbours. It is NaN if anything overflowed.
INLINE Vec3 correct(const Vec3 m, const Vec3 p, const Neighbours* near, const Vec3 thermal, const Coefficients* c) {
    const Vec3 dm = change_of(p, near, thermal, c, 1);
    return normalised((Vec3){heun_correct(m.x, p.x, dm.x), heun_correct(m.y, p.y, dm.y), heun_correct(m.z, p.z, dm.z)});
}

INLINE void add_moment(vreal* sums, const vreal weight, const Vec3 m) {
    sums[SUM_X] += weight * m.x;
    sums[SUM_Y] += weight * m.y;
    sums[SUM_Z] += weight * m.z;
}

INLINE void add_energy(vreal* sums, const vreal weight, const Vec3 m, const Neighbours* near, const Coefficients* c) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_coupled(axis)) continue;
        const Vec3 below = minus(near->below[axis], m), above = minus(near->above[axis], m);
        sums[SUM_EXCHANGE] += weight * c->bond_energy[axis] * (dot3(below, below) + dot3(above, above));
    }
    if (UNIAXIAL) sums[SUM_UNIAXIAL] += weight * uniaxial_energy(m, broadcast(c->easy_axis));
    if (CUBIC) {
        const Vec3 crystal[3] = CRYSTAL_AXES(c);
        const CubicEnergy energy = cubic_energy(m, crystal);
        sums[SUM_CUBIC] += weight * energy.first;
        sums[SUM_CUBIC2] += weight * energy.second;
    }
}
