// Three-vectors at one cell, or at LANES cells side by side.
//
// Needs: lanes.cl

typedef struct {
    vreal x, y, z;
} Vec3;

#define ZERO3 ((Vec3){0, 0, 0})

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

// It is NaN if anything overflowed.
INLINE Vec3 normalised(const Vec3 v) {
    const vreal length2 = dot3(v, v);
    return times(rsqrt(length2) + 0 * length2, v);
}

// An axis is a unit vector, and which of x, y and z it is (0, 1 or 2) if that is known when compiling.
#define OBLIQUE 3

INLINE vreal along(const Vec3 m, const Vec3 axis, const int known) {
    return known == 0 ? m.x : known == 1 ? m.y : known == 2 ? m.z : dot3(m, axis);
}

INLINE Vec3 plus_along(const Vec3 h, const vreal s, const Vec3 axis, const int known) {
    if (known == OBLIQUE) return plus_times(h, s, axis);
    return (Vec3){known == 0 ? h.x + s : h.x, known == 1 ? h.y + s : h.y, known == 2 ? h.z + s : h.z};
}
