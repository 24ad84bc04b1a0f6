// In place of demag_rows.cl, for periodic rows whose length has no fast transform.
//
// Two real rows a and b go through one transform, of z = a + i b. With Z'(k) = conj(Z(-k)), their own spectra are
// (Z + Z') / 2 and (Z - Z') / 2i. Half of each is stored, in rising order, since the rest are the conjugates.
//
// Needs:   demag_row_access.cl, chirp.cl (PAIRED, and BLOCKS above 1)
// Launch:  one group per GROUP_LINES times LANES pairs of rows
// Traffic: 1 real and half a complex value per cell and component

#define PAIRS CEIL_DIV(ROWS, 2 * LANES)
#define FREQUENCIES (FILLED / 2 + 1)

struct Signal {
    GridRows rows;
    global Complex* spectrum;
    global const Twiddle* chirp;
    Scratch scratch;
    bool inverse;
};

// The real part of a frequency; the imaginary part lies LANES further on.
INLINE global real* frequency_at(const Signal* signal, const uint row, const uint k) {
    return (global real*)(signal->spectrum + column_index(row, k / LANES)) + k % LANES;
}

INLINE Complex load_frequency(const Signal* signal, const uint line, const uint k) {
    if (LANES == 1) return signal->spectrum[column_index(row_of(line, 0), k)];
    real parts[2][LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        global const real* at = frequency_at(signal, row_of(line, lane), k);
        parts[0][lane] = at[0];
        parts[1][lane] = at[LANES];
    }
    return (Complex)(LOAD_LANES(parts[0]), LOAD_LANES(parts[1]));
}

INLINE void store_frequency(const Signal* signal, const uint line, const uint k, const Complex value) {
    if (LANES == 1) {
        // The last row's missing partner differs from it by rounding, and another work-item stores that row.
        if (line < ROWS) signal->spectrum[column_index(line, k)] = value;
        return;
    }
    real parts[2][LANES];
    STORE_LANES(parts[0], value.lo);
    STORE_LANES(parts[1], value.hi);
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        global real* at = frequency_at(signal, row_of(line, lane), k);
        at[0] = parts[0][lane];
        at[LANES] = parts[1][lane];
    }
}

INLINE Complex load_signal(const Signal* signal, const uint pair, const uint position) {
    if (!signal->inverse) {
        const vreal a = load_cells(&signal->rows, 2 * pair, position);
        const vreal b = load_cells(&signal->rows, 2 * pair + 1, position);
        return turned((Complex)(a, b), signal->chirp[position]);
    }
    const uint k = min(position, FILLED - position);
    const real sign = k == position ? 1 : -1;
    const Complex a = load_frequency(signal, 2 * pair, k), b = load_frequency(signal, 2 * pair + 1, k);
    return turned((Complex)(a.lo - sign * b.hi, b.lo + sign * a.hi), (Twiddle)(1, -1) * signal->chirp[position]);
}

// Forward, Z stays in the scratch memory.
INLINE void store_signal(const Signal* signal, const uint pair, const uint position, const Complex value) {
    const Complex z = turned(value, (Twiddle)(1, signal->inverse ? -1 : 1) * signal->chirp[position]);
    if (signal->inverse) {
        store_cells(&signal->rows, 2 * pair + 1, position, z.hi);
        store_cells(&signal->rows, 2 * pair, position, z.lo);
    } else {
        signal->scratch[scratch_index(scratch_origin(pair), position)] = z;
    }
}

// Neighbouring work-items take a tile of one row and then of the other, which lie together.
INLINE void separate_pairs(const Transform* transform) {
    const Signal* signal = transform->signal;
    const uint per_pair = 2 * CEIL_DIV(FREQUENCIES, TILE) * TILE;
    share_scratch();
    for (uint round = 0; round < ROUNDS(per_pair); ++round) {
        const Task task = task_of(transform, per_pair, round);
        const uint k = task.index / (2 * TILE) * TILE + task.index % TILE, second = task.index / TILE % 2;
        if (!task.exists || k >= FREQUENCIES) continue;
        const Complex z = signal->scratch[scratch_index(task.origin, k)];
        const Complex mirror = signal->scratch[scratch_index(task.origin, k == 0 ? 0 : FILLED - k)];
        const Complex twice =
            second ? (Complex)(z.hi + mirror.hi, mirror.lo - z.lo) : (Complex)(z.lo + mirror.lo, z.hi - mirror.hi);
        store_frequency(signal, 2 * task.line + second, k, REAL_C(0.5) * twice);
    }
}

INLINE void transform_rows(const Signal* signal, global const real* twiddles, const uint first_line) {
    const Transform transform = transform_of(signal, twiddles, first_line, PAIRS, 0);
    start_chirp(&transform, signal->scratch, signal->inverse);
    finish_inverse(&transform, signal->scratch);
    if (!signal->inverse) separate_pairs(&transform);
}

kernel GROUP_SIZE(GROUP) void demag_rows_forward(global real* restrict spectrum, global const real* restrict m,
                                                 global const real* restrict saturation,
                                                 global const real* restrict twiddles, global real* spare,
                                                 const uint stage, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {
        {(global real*)m, saturation}, (global Complex*)spectrum, chirp_of(twiddles), scratch, false};
    transform_rows(&signal, twiddles, first_line);
}

kernel GROUP_SIZE(GROUP) void demag_rows_inverse(global real* restrict h, global const real* restrict spectrum,
                                                 global const real* restrict twiddles, global real* spare,
                                                 const uint stage, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {{h, 0}, (global Complex*)spectrum, chirp_of(twiddles), scratch, true};
    transform_rows(&signal, twiddles, first_line);
}
