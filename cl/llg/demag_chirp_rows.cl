// In place of demag_rows.cl, for periodic rows whose length has no fast transform.
//
// Needs:   demag_row_access.cl, chirp.cl (half of the frequencies, since the others are their conjugates)
// Launch:  one group per GROUP_LINES times LANES rows
// Traffic: 1 real and half a complex value per cell and component

struct Signal {
    GridRows rows;
    global Complex* spectrum;
    bool inverse;
};

// The real part of a frequency; the imaginary part lies LANES further on.
INLINE global real* frequency_at(const Signal* signal, const uint row, const uint k) {
    return (global real*)(signal->spectrum + column_index(row, k / LANES)) + k % LANES;
}

INLINE Complex load_signal(const Signal* signal, const uint line, const uint position) {
    if (!signal->inverse) return load_cells(&signal->rows, line, position);
    if (position >= CHIRP_FREQUENCIES) return (Complex)(0);
    if (LANES == 1) return signal->spectrum[column_index(line, position)];
    real parts[2][LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        global const real* at = frequency_at(signal, row_of(line, lane), position);
        parts[0][lane] = at[0];
        parts[1][lane] = at[LANES];
    }
    return (Complex)(LOAD_LANES(parts[0]), LOAD_LANES(parts[1]));
}

INLINE void store_frequency(const Signal* signal, const uint line, const uint k, const Complex value) {
    if (LANES == 1) {
        signal->spectrum[column_index(line, k)] = value;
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

INLINE void store_signal(const Signal* signal, const uint line, const uint position, const Complex value) {
    if (signal->inverse) {
        store_cells(&signal->rows, line, position, value);
    } else if (position < CHIRP_FREQUENCIES) {
        store_frequency(signal, line, position, value);
    }
}

INLINE void transform_rows(const Signal* signal, const Scratch scratch, global const real* twiddles,
                           const uint first_line) {
    const Transform transform = transform_of(signal, twiddles, first_line, CEIL_DIV(ROWS, LANES), 0);
    start_chirp(&transform, scratch, signal->inverse);
    finish_inverse(&transform, scratch);
}

kernel GROUP_SIZE(GROUP) void demag_rows_forward(global real* restrict spectrum, global const real* restrict m,
                                                 global const real* restrict saturation,
                                                 global const real* restrict twiddles, global real* spare,
                                                 const uint stage, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {
        {(global real*)m, saturation, (global const Twiddle*)twiddles + LENGTH}, (global Complex*)spectrum, false};
    transform_rows(&signal, scratch, twiddles, first_line);
}

kernel GROUP_SIZE(GROUP) void demag_rows_inverse(global real* restrict h, global const real* restrict spectrum,
                                                 global const real* restrict twiddles, global real* spare,
                                                 const uint stage, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {{h, 0, (global const Twiddle*)twiddles + LENGTH}, (global Complex*)spectrum, true};
    transform_rows(&signal, scratch, twiddles, first_line);
}
