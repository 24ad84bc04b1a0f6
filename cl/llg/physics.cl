// The Landau-Lifshitz-Gilbert equation at one cell, or at LANES cells side by side.
//
// A field is held as the angle it turns m through in one step, h = H dt gamma0 / (1 + alpha^2), so nothing
// underflows in single precision. Then dm = -m x (h + alpha m x h).
//
// Needs:   lanes.cl, noise.cl, heun.cl, grid.cl
// Defines: UNIAXIAL, CUBIC, THERMAL; EASY_AXIS (0, 1 or 2 if it is x, y or z, else OBLIQUE);
//          CUBIC_ALIGNED (the crystal axes are x, y and z)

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

typedef struct {
    vreal x, y, z;
} Vec3;

// The neighbours below and above a cell along each storage axis.
typedef struct {
    Vec3 below[3], above[3];
} Neighbours;

// What is summed over a system; mirrored by llg::Sum on the host.
enum { SUM_X, SUM_Y, SUM_Z, SUM_EXCHANGE, SUM_UNIAXIAL, SUM_CUBIC, SUM_CUBIC2, SUMS };

INLINE Vec3 broadcast(const real* v) { return (Vec3){v[0], v[1], v[2]}; }
INLINE Vec3 plus(const Vec3 a, const Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE Vec3 minus(const Vec3 a, const Vec3 b) { return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE Vec3 plus_times(const Vec3 a, const vreal s, const Vec3 b) {
    return (Vec3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}
INLINE vreal dot3(const Vec3 a, const Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE Vec3 cross3(const Vec3 a, const Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// An anisotropy axis: a unit vector, and which of x, y and z it is if that is known when compiling.
#define OBLIQUE 3
#define EASY(c) (c)->easy_axis, EASY_AXIS
#define CRYSTAL(c, i) (c)->cubic_axes + 3 * (i), CUBIC_ALIGNED ? (i) : OBLIQUE

INLINE vreal along(const Vec3 m, const real* axis, const int known) {
    return known == 0 ? m.x : known == 1 ? m.y : known == 2 ? m.z : dot3(m, broadcast(axis));
}

INLINE Vec3 plus_along(const Vec3 h, const vreal s, const real* axis, const int known) {
    if (known == OBLIQUE) return plus_times(h, s, broadcast(axis));
    return (Vec3){known == 0 ? h.x + s : h.x, known == 1 ? h.y + s : h.y, known == 2 ? h.z + s : h.z};
}

INLINE bool is_coupled(const int axis) {
    return (axis == 0 ? BOUNDARY0 : axis == 1 ? BOUNDARY1 : BOUNDARY2) != UNCOUPLED;
}

INLINE real thermal_deviation(const Coefficients* c, const real temperature) {
    return c->noise * sqrt(temperature * fmax(1 + c->noise_bias * temperature, REAL_C(0.5)));
}

// One sample serves both stages of a step. Without THERMAL nothing reads it, so it is never computed.
INLINE Vec3 thermal_field(const real deviation, const RandomWords words) {
    const Normals xi = gaussian_noise((float)deviation, words);
    return (Vec3){to_vreal(xi.a), to_vreal(xi.b), to_vreal(xi.c)};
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
    if (UNIAXIAL) h = plus_along(h, c->uniaxial * along(m, EASY(c)), EASY(c));
    if (CUBIC) {
        vreal a[3];
#pragma unroll
        for (int i = 0; i < 3; ++i) a[i] = along(m, CRYSTAL(c, i));
#pragma unroll
        for (int i = 0; i < 3; ++i) {
            const vreal others = a[(i + 1) % 3] * a[(i + 2) % 3];
            const vreal strength = c->cubic[0] * (a[i] * a[i] - 1) - c->cubic[1] * (others * others);
            h = plus_along(h, strength * a[i], CRYSTAL(c, i));
        }
    }
    return cross3(plus_times(h, c->alpha, cross3(m, h)), m);
}

INLINE Vec3 predict(const Vec3 m, const Neighbours* near, const Vec3 thermal, const Coefficients* c) {
    const Vec3 dm = change_of(m, near, thermal, c, 0);
    return (Vec3){heun_predict(m.x, dm.x), heun_predict(m.y, dm.y), heun_predict(m.z, dm.z)};
}

// The new unit vector, from the old one and the predictor p with its neighbours. It is NaN if anything overflowed.
INLINE Vec3 correct(const Vec3 m, const Vec3 p, const Neighbours* near, const Vec3 thermal, const Coefficients* c) {
    const Vec3 dm = change_of(p, near, thermal, c, 1);
    const Vec3 next = {heun_correct(m.x, p.x, dm.x), heun_correct(m.y, p.y, dm.y), heun_correct(m.z, p.z, dm.z)};
    const vreal length2 = dot3(next, next);
    const vreal scale = rsqrt(length2) + 0 * length2;
    return (Vec3){scale * next.x, scale * next.y, scale * next.z};
}

INLINE void add_moment(vreal* sums, const vreal weight, const Vec3 m) {
    sums[SUM_X] += weight * m.x;
    sums[SUM_Y] += weight * m.y;
    sums[SUM_Z] += weight * m.z;
}

// Each energy is in a form that does not cancel near its minimum.
INLINE void add_energy(vreal* sums, const vreal weight, const Vec3 m, const Neighbours* near, const Coefficients* c) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_coupled(axis)) continue;
        const Vec3 below = minus(near->below[axis], m), above = minus(near->above[axis], m);
        sums[SUM_EXCHANGE] += weight * c->bond_energy[axis] * (dot3(below, below) + dot3(above, above));
    }
    if (UNIAXIAL) {
        const Vec3 across = plus_along(m, -along(m, EASY(c)), EASY(c));
        sums[SUM_UNIAXIAL] += weight * dot3(across, across);
    }
    if (CUBIC) {
        const Vec3 a = {along(m, CRYSTAL(c, 0)), along(m, CRYSTAL(c, 1)), along(m, CRYSTAL(c, 2))};
        const Vec3 pairs = {a.y * a.z, a.z * a.x, a.x * a.y};
        sums[SUM_CUBIC] += weight * dot3(pairs, pairs);
        sums[SUM_CUBIC2] += weight * (pairs.x * a.x) * (pairs.x * a.x);
    }
}
