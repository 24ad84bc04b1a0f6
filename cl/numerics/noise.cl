// Counter-based Gaussian noise: a pure function of (seed, step, id), so it needs no state, restarts exactly and does
// not depend on how cells are shared out. Philox4x32-10 (Salmon et al., SC 2011) feeds the Box-Muller transform.
//
// The deviates are single-precision numbers in either precision, right to about 1e-6, and reach 6.66 sigma.
//
// Needs:   lanes.cl
// Defines: NATIVE_MATH (the device's native_log, native_sin and native_cos are accurate)

typedef struct {
    vuint a, b, c, d;
} RandomWords;

// Words sit in the low halves of 64-bit lanes, where a CPU's widening multiply wants them; the high halves are junk.
INLINE RandomWords philox(const RandomWords counter, const ulong key) {
    vulong a = to_vulong(counter.a), b = to_vulong(counter.b), c = to_vulong(counter.c), d = to_vulong(counter.d);
    uint key_low = (uint)key, key_high = (uint)(key >> 32);
#pragma unroll
    for (int i = 0; i < 10; ++i) {
        const vulong first = (a & 0xFFFFFFFFul) * 0xD2511F53ul, second = (c & 0xFFFFFFFFul) * 0xCD9E8D57ul;
        a = (second >> 32) ^ (b ^ (ulong)key_low);
        b = second;
        c = (first >> 32) ^ (d ^ (ulong)key_high);
        d = first;
        key_low += 0x9E3779B9u;
        key_high += 0xBB67AE85u;
    }
    return (RandomWords){to_vuint(a), to_vuint(b), to_vuint(c), to_vuint(d)};
}

// sqrt(-2 ln u), for u = (floor(word / 2) + 1/2) / 2^31 in (0, 1].
INLINE vfloat gaussian_radius(const vuint word) {
    const vfloat u = to_vfloat(WIDE(as_int)(word >> 1)) * 0x1p-31f + 0x1p-32f;
#if NATIVE_MATH
    return native_sqrt(fabs(-2.0f * M_LN2_F * native_log2(u)));
#else
    // u = 2^exponent f with f in [sqrt(1/2), sqrt(2)), and ln f = 2 atanh(s).
    const vint exponent = (WIDE(as_int)(u) - 0x3F3504F3) >> 23;
    const vfloat f = WIDE(as_float)(WIDE(as_int)(u) - exponent * 0x800000);
    const vfloat s = (f - 1.0f) / (f + 1.0f), s2 = s * s;
    const vfloat series = -4.0f + s2 * (-4.0f / 3 + s2 * (-4.0f / 5 + s2 * (-4.0f / 7)));
    return sqrt(s * series + to_vfloat(exponent) * (-2.0f * M_LN2_F));
#endif
}

// Two independent standard normal deviates. The angle is pi (int)angle_word / 2^31.
INLINE void box_muller(const vuint radius_word, const vuint angle_word, vfloat* first, vfloat* second) {
    const vfloat radius = gaussian_radius(radius_word);
#if NATIVE_MATH
    const vfloat angle = to_vfloat(WIDE(as_int)(angle_word)) * (M_PI_F * 0x1p-31f);
    *first = radius * native_cos(angle);
    *second = radius * native_sin(angle);
#else
    // Taylor series at h, half the angle.
    const vfloat h = to_vfloat(WIDE(as_int)(angle_word)) * (M_PI_F * 0x1p-32f), q = h * h;
    const vfloat sine =
        h * (1.0f + q * (-1.0f / 6 + q * (1.0f / 120 + q * (-1.0f / 5040 + q * (1.0f / 362880 + q * -2.505211e-8f)))));
    const vfloat cosine =
        1.0f + q * (-0.5f + q * (1.0f / 24 + q * (-1.0f / 720 + q * (1.0f / 40320 + q * (-2.755732e-7f + q * 2.087676e-9f)))));
    const vfloat chord = 2.0f * radius * sine;
    *first = radius - chord * sine;
    *second = chord * cosine;
#endif
}

typedef struct {
    vfloat a, b, c, d;
} Normals;

// Four independent standard normal deviates per lane. One that the caller ignores is not computed.
INLINE Normals gaussian_noise(const ulong seed, const ulong step, const vuint id_low, const vuint id_high) {
    const RandomWords words = philox((RandomWords){id_low, id_high, (vuint)((uint)step), (vuint)((uint)(step >> 32))}, seed);
    Normals normals;
    box_muller(words.a, words.b, &normals.a, &normals.b);
    box_muller(words.c, words.d, &normals.c, &normals.d);
    return normals;
}
