// Counter-based Gaussian noise: a pure function of (seed, step, id), so it needs no state, restarts exactly and does
// not depend on how cells are shared out. Philox4x32-10 (Salmon et al., SC 2011) feeds the Box-Muller transform.
//
// The deviates are single-precision numbers in either precision, right to about 1e-6, and reach 6.66 sigma.
//
// Needs:   lanes.cl
// Defines: INLINE_PTX (NVIDIA's instructions may be used; LANES = 1)

typedef struct {
    vuint a, b, c, d;
} RandomWords;

// The seed, expanded by numerics::NoiseKey. As a kernel argument it takes no registers.
typedef struct {
    uint rounds[20];
} NoiseKey;

#if LANES == 1
typedef uint word;
#define to_word(value) ((uint)(value))
#else
// Words sit in the low halves of 64-bit lanes, where a CPU's widening multiply wants them; the high halves are junk.
typedef vulong word;
#define to_word to_vulong
#endif

#if INLINE_PTX
INLINE ulong widening_product(const uint a, const uint b) {
    ulong product;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
}

// One instruction of NVIDIA's special-function unit, good to about 21 bits.
#define SPECIAL_FUNCTION(name)                                   \
    INLINE float ptx_##name(const float x) {                     \
        float y;                                                 \
        asm(#name ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); \
        return y;                                                \
    }
SPECIAL_FUNCTION(lg2)
SPECIAL_FUNCTION(sqrt)
SPECIAL_FUNCTION(sin)
SPECIAL_FUNCTION(cos)
#else
INLINE vulong widening_product(const word a, const uint b) { return to_vulong(to_vuint(a)) * (ulong)b; }
#endif

INLINE RandomWords philox(const RandomWords counter, const NoiseKey* key) {
    word a = to_word(counter.a), b = to_word(counter.b), c = to_word(counter.c), d = to_word(counter.d);
#pragma unroll
    for (int i = 0; i < 10; ++i) {
        const vulong first = widening_product(a, 0xD2511F53u), second = widening_product(c, 0xCD9E8D57u);
        a = to_word(second >> 32) ^ (b ^ (word)key->rounds[2 * i]);
        b = to_word(second);
        c = to_word(first >> 32) ^ (d ^ (word)key->rounds[2 * i + 1]);
        d = to_word(first);
    }
    return (RandomWords){to_vuint(a), to_vuint(b), to_vuint(c), to_vuint(d)};
}

// sqrt(-2 ln u), for u = (floor(word / 2) + 1/2) / 2^31 in (0, 1].
INLINE vfloat gaussian_radius(const vuint word) {
    const vfloat u = to_vfloat(WIDE(as_int)(word >> 1)) * 0x1p-31f + 0x1p-32f;
#if INLINE_PTX
    return ptx_sqrt(fabs(-2.0f * M_LN2_F * ptx_lg2(u)));
#else
    // u = 2^exponent f with f in [sqrt(1/2), sqrt(2)), and ln f = 2 atanh(s).
    const vint exponent = (WIDE(as_int)(u) - 0x3F3504F3) >> 23;
    const vfloat f = WIDE(as_float)(WIDE(as_int)(u) - exponent * 0x800000);
    const vfloat s = (f - 1.0f) / (f + 1.0f), s2 = s * s;
    const vfloat series = -4.0f + s2 * (-4.0f / 3 + s2 * (-4.0f / 5 + s2 * (-4.0f / 7)));
    return sqrt(s * series + to_vfloat(exponent) * (-2.0f * M_LN2_F));
#endif
}

// Two independent normal deviates. The angle is pi (int)angle_word / 2^31.
INLINE void box_muller(const float deviation, const vuint radius_word, const vuint angle_word, vfloat* first,
                       vfloat* second) {
    const vfloat radius = deviation * gaussian_radius(radius_word);
#if INLINE_PTX
    const vfloat angle = to_vfloat(WIDE(as_int)(angle_word)) * (M_PI_F * 0x1p-31f);
    *first = radius * ptx_cos(angle);
    *second = radius * ptx_sin(angle);
#else
    // Taylor series at h, half the angle.
    const vfloat h = to_vfloat(WIDE(as_int)(angle_word)) * (M_PI_F * 0x1p-32f), q = h * h;
    const vfloat sine =
        h * (1.0f + q * (-1.0f / 6 + q * (1.0f / 120 + q * (-1.0f / 5040 + q * (1.0f / 362880 + q * -2.505211e-8f)))));
    const vfloat cosine =
        1.0f +
        q * (-0.5f + q * (1.0f / 24 + q * (-1.0f / 720 + q * (1.0f / 40320 + q * (-2.755732e-7f + q * 2.087676e-9f)))));
    const vfloat chord = 2.0f * radius * sine;
    *first = radius - chord * sine;
    *second = chord * cosine;
#endif
}

typedef struct {
    vfloat a, b, c, d;
} Normals;

// All the randomness of one id in one step.
INLINE RandomWords random_words(const NoiseKey* key, const ulong step, const vuint id_low, const vuint id_high) {
    return philox((RandomWords){id_low, id_high, (vuint)((uint)step), (vuint)((uint)(step >> 32))}, key);
}

// Four independent normal deviates of mean zero per lane. One that the caller ignores is not computed.
INLINE Normals gaussian_noise(const float deviation, const RandomWords words) {
    Normals normals;
    box_muller(deviation, words.a, words.b, &normals.a, &normals.b);
    box_muller(deviation, words.c, words.d, &normals.c, &normals.d);
    return normals;
}
