// The Landau-Lifshitz-Gilbert equation at one cell, or at LANES cells side by side.
//
// A field is held as the angle it turns m through in one step, h = H dt gamma0 / (1 + alpha^2), so nothing
// underflows in single precision. Then dm = -m x (h + alpha m x h).
//
// Needs:   lanes.cl, noise.cl, heun.cl, grid.cl
// Defines: UNIAXIAL, CUBIC, THERMAL

// Mirrored by llg::Coefficients on the host.
typedef struct {
    real exchange[3];     // field per second difference, by storage axis
    real bond_energy[3];  // relative energy of a bond, by storage axis
    real applied[2][3];   // at the start and the end of the step
    real alpha;
    real noise;           // standard deviation of the thermal field at 1 K
    real uniaxial, easy_axis[3];
    real cubic[2], cubic_axes[3][3];  // fields of K and K2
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
INLINE Vec3 times(const vreal s, const Vec3 a) { return (Vec3){s * a.x, s * a.y, s * a.z}; }
INLINE Vec3 plus_times(const Vec3 a, const vreal s, const Vec3 b) {
    return (Vec3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}
INLINE vreal dot3(const Vec3 a, const Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE Vec3 cross3(const Vec3 a, const Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE bool is_coupled(const int axis) { return (axis == 0 ? BOUNDARY0 : axis == 1 ? BOUNDARY1 : BOUNDARY2) != UNCOUPLED; }

// One sample serves both stages of a step.
INLINE Vec3 thermal_field(const real deviation, const ulong seed, const ulong step, const vuint id_low,
                          const vuint id_high) {
    if (!THERMAL) return (Vec3){0, 0, 0};
    const Normals xi = gaussian_noise(seed, step, id_low, id_high);
    return times(deviation, (Vec3){to_vreal(xi.a), to_vreal(xi.b), to_vreal(xi.c)});
}

// The change of m over one step, in the field at its start (stage 0) or its end (stage 1).
INLINE Vec3 change_of(const Vec3 m, const Neighbours* near, const Vec3 thermal, const Coefficients* c, const int stage) {
    Vec3 h = THERMAL ? plus(thermal, broadcast(c->applied[stage])) : broadcast(c->applied[stage]);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_coupled(axis)) continue;
        h = plus_times(h, c->exchange[axis], plus_times(plus(near->below[axis], near->above[axis]), -2, m));
    }
    if (UNIAXIAL) h = plus_times(h, c->uniaxial * dot3(m, broadcast(c->easy_axis)), broadcast(c->easy_axis));
    if (CUBIC) {
        vreal a[3];
#pragma unroll
        for (int i = 0; i < 3; ++i) a[i] = dot3(m, broadcast(c->cubic_axes[i]));
#pragma unroll
        for (int i = 0; i < 3; ++i) {
            const vreal others = a[(i + 1) % 3] * a[(i + 2) % 3];
            const vreal strength = c->cubic[0] * (a[i] * a[i] - 1) - c->cubic[1] * (others * others);
            h = plus_times(h, strength * a[i], broadcast(c->cubic_axes[i]));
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
    return times(rsqrt(length2) + 0 * length2, next);
}

// Adds a cell's share to the sums. Energies are in forms that do not cancel near their minima.
INLINE void add_to_sums(vreal* sums, const vreal weight, const Vec3 m, const Neighbours* near, const Coefficients* c,
                        const bool with_energy) {
    sums[SUM_X] += weight * m.x;
    sums[SUM_Y] += weight * m.y;
    sums[SUM_Z] += weight * m.z;
    if (!with_energy) return;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_coupled(axis)) continue;
        const Vec3 below = minus(near->below[axis], m), above = minus(near->above[axis], m);
        sums[SUM_EXCHANGE] += weight * c->bond_energy[axis] * (dot3(below, below) + dot3(above, above));
    }
    if (UNIAXIAL) {
        const Vec3 across = cross3(m, broadcast(c->easy_axis));
        sums[SUM_UNIAXIAL] += weight * dot3(across, across);
    }
    if (CUBIC) {
        const Vec3 a = {dot3(m, broadcast(c->cubic_axes[0])), dot3(m, broadcast(c->cubic_axes[1])),
                        dot3(m, broadcast(c->cubic_axes[2]))};
        const Vec3 pairs = {a.y * a.z, a.z * a.x, a.x * a.y};
        sums[SUM_CUBIC] += weight * dot3(pairs, pairs);
        sums[SUM_CUBIC2] += weight * (pairs.x * a.x) * (pairs.x * a.x);
    }
}
