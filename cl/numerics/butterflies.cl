// Complex numbers, LANES side by side, and discrete Fourier transforms short enough for registers.
//
// Needs:   lanes.cl (LANES <= 8)

// The real parts, then the imaginary parts.
#if LANES == 1
typedef JOIN(REAL_NAME, 2) Complex;
#elif LANES == 2
typedef JOIN(REAL_NAME, 4) Complex;
#elif LANES == 4
typedef JOIN(REAL_NAME, 8) Complex;
#else
typedef JOIN(REAL_NAME, 16) Complex;
#endif

// One complex factor for all lanes.
typedef JOIN(REAL_NAME, 2) Twiddle;

#define MAX_RADIX 20

INLINE Complex turned(const Complex z, const Twiddle w) {
    return (Complex)(z.lo * w.x - z.hi * w.y, z.lo * w.y + z.hi * w.x);
}
INLINE Complex times_minus_i(const Complex z) { return (Complex)(z.hi, -z.lo); }

// Swapping the parts before and after a forward transform gives the inverse one.
INLINE Complex swapped(const Complex z) { return (Complex)(z.hi, z.lo); }

// z exp(-2 pi i k / 16)
INLINE Complex turned_by_sixteenths(Complex z, const int k) {
    const real c = REAL_C(0.92387953251128676), s = REAL_C(0.38268343236508977);
    if (k & 8) z = -z;
    if (k & 4) z = times_minus_i(z);
    if (k % 4 == 2) return (z + times_minus_i(z)) * REAL_C(0.70710678118654752);
    return k % 4 == 0 ? z : turned(z, k % 4 == 1 ? (Twiddle)(c, -s) : (Twiddle)(s, -c));
}

// In place, for n from 1 to 5, or 7.
INLINE void short_dft(Complex* v, const int n) {
    if (n == 2) {
        const Complex difference = v[0] - v[1];
        v[0] += v[1];
        v[1] = difference;
    } else if (n == 3) {
        const Complex sum = v[1] + v[2], odd = times_minus_i(v[1] - v[2]), even = v[0] - REAL_C(0.5) * sum;
        v[0] += sum;
        v[1] = even + REAL_C(0.86602540378443865) * odd;
        v[2] = even - REAL_C(0.86602540378443865) * odd;
    } else if (n == 4) {
        const Complex a = v[0] + v[2], b = v[0] - v[2], c = v[1] + v[3], d = times_minus_i(v[1] - v[3]);
        v[0] = a + c;
        v[1] = b + d;
        v[2] = a - c;
        v[3] = b - d;
    } else if (n == 5) {
        const real c1 = REAL_C(0.30901699437494742), c2 = REAL_C(-0.80901699437494742);
        const real s1 = REAL_C(0.95105651629515357), s2 = REAL_C(0.58778525229247313);
        const Complex a = v[1] + v[4], b = v[2] + v[3], c = times_minus_i(v[1] - v[4]), d = times_minus_i(v[2] - v[3]);
        const Complex even1 = v[0] + c1 * a + c2 * b, even2 = v[0] + c2 * a + c1 * b;
        const Complex odd1 = s1 * c + s2 * d, odd2 = s2 * c - s1 * d;
        v[0] += a + b;
        v[1] = even1 + odd1;
        v[2] = even2 + odd2;
        v[3] = even2 - odd2;
        v[4] = even1 - odd1;
    } else if (n == 7) {
        const real c1 = REAL_C(0.62348980185873353), c2 = REAL_C(-0.22252093395631440),
                   c3 = REAL_C(-0.90096886790241913);
        const real s1 = REAL_C(0.78183148246802981), s2 = REAL_C(0.97492791218182361), s3 = REAL_C(0.43388373911755812);
        const Complex a = v[1] + v[6], b = v[2] + v[5], c = v[3] + v[4];
        const Complex d = times_minus_i(v[1] - v[6]), e = times_minus_i(v[2] - v[5]), f = times_minus_i(v[3] - v[4]);
        const Complex even1 = v[0] + c1 * a + c2 * b + c3 * c, odd1 = s1 * d + s2 * e + s3 * f;
        const Complex even2 = v[0] + c2 * a + c3 * b + c1 * c, odd2 = s2 * d - s3 * e - s1 * f;
        const Complex even3 = v[0] + c3 * a + c1 * b + c2 * c, odd3 = s3 * d - s1 * e + s2 * f;
        v[0] += a + b + c;
        v[1] = even1 + odd1;
        v[2] = even2 + odd2;
        v[3] = even3 + odd3;
        v[4] = even3 - odd3;
        v[5] = even2 - odd2;
        v[6] = even1 - odd1;
    }
}

// v[k] <- sum_j v[j] exp(-2 pi i j k / n), for a constant n that is 8, 16, or a product of two coprime numbers that
// `short_dft` takes. Coprime factors need no twiddles (Good and Thomas).
INLINE void dft(Complex* v, const int n) {
    const int first = n % 4 == 0 ? 4 : n % 2 == 0 ? 2 : n % 3 == 0 ? 3 : 1, second = n / first;
    const bool coprime = n % 8 != 0;
    Complex rows[4][7];
#pragma unroll
    for (int b = 0; b < 7; ++b) {
        if (b >= second) continue;
        Complex column[7];
#pragma unroll
        for (int a = 0; a < 4; ++a) {
            if (a < first) column[a] = v[(second * a + (coprime ? first : 1) * b) % n];
        }
        short_dft(column, first);
#pragma unroll
        for (int a = 0; a < 4; ++a) {
            if (a < first) rows[a][b] = coprime ? column[a] : turned_by_sixteenths(column[a], a * b * 16 / n);
        }
    }
#pragma unroll
    for (int a = 0; a < 4; ++a) {
        if (a < first) short_dft(rows[a], second);
    }
#pragma unroll
    for (int k = 0; k < MAX_RADIX; ++k) {
        if (k < n) v[k] = rows[k % first][coprime ? k % second : k / first];
    }
}
