// What acts on a spin without its neighbours, in any unit of field: anisotropy, noise, precession and damping.
//
// Needs:   noise.cl, vectors.cl
// Defines: EASY_AXIS (0, 1 or 2 if it is x, y or z, else OBLIQUE); CUBIC_ALIGNED (the crystal axes are x, y and z)

#define CRYSTAL(i) axes[i], CUBIC_ALIGNED ? (i) : OBLIQUE

INLINE Vec3 plus_uniaxial(const Vec3 h, const Vec3 m, const vreal strength, const Vec3 axis) {
    return plus_along(h, strength * along(m, axis, EASY_AXIS), axis, EASY_AXIS);
}

INLINE Vec3 plus_cubic(Vec3 h, const Vec3 m, const vreal first, const vreal second, const Vec3* axes) {
    vreal a[3];
#pragma unroll
    for (int i = 0; i < 3; ++i) a[i] = along(m, CRYSTAL(i));
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        const vreal others = a[(i + 1) % 3] * a[(i + 2) % 3];
        h = plus_along(h, (first * (a[i] * a[i] - 1) - second * (others * others)) * a[i], CRYSTAL(i));
    }
    return h;
}

// The energies per unit of K, in forms that do not cancel near their minima.
INLINE vreal uniaxial_energy(const Vec3 m, const Vec3 axis) {
    const Vec3 across = plus_along(m, -along(m, axis, EASY_AXIS), axis, EASY_AXIS);
    return dot3(across, across);
}

typedef struct {
    vreal first, second;
} CubicEnergy;

INLINE CubicEnergy cubic_energy(const Vec3 m, const Vec3* axes) {
    const Vec3 a = {along(m, CRYSTAL(0)), along(m, CRYSTAL(1)), along(m, CRYSTAL(2))};
    const Vec3 pairs = {a.y * a.z, a.z * a.x, a.x * a.y};
    return (CubicEnergy){dot3(pairs, pairs), (pairs.x * a.x) * (pairs.x * a.x)};
}

// `noise` is the deviation at 1 K, and `bias` the relative gain of its variance per kelvin. A macro, for any type.
#define THERMAL_DEVIATION(noise, bias, temperature) \
    ((noise) * sqrt((temperature) * fmax(1 + (bias) * (temperature), REAL_C(0.5))))

// One sample serves both stages of a step. Where nothing reads it, it is never computed.
INLINE Vec3 thermal_field(const real deviation, const RandomWords words) {
    const Normals xi = gaussian_noise((float)deviation, words);
    return (Vec3){to_vreal(xi.a), to_vreal(xi.b), to_vreal(xi.c)};
}

// -m x (h + alpha m x h), which is (1 + alpha^2) dm/dt / gamma0.
INLINE Vec3 precession(const Vec3 m, const Vec3 h, const vreal alpha) {
    return cross3(plus_times(h, alpha, cross3(m, h)), m);
}
