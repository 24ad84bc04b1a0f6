// The first and the last pass of the demagnetising convolution: transforms along the rows.
//
// A real row padded to 2 LENGTH needs only LENGTH frequencies, if they are shifted by a quarter: the row is turned by
// exp(-i pi j / (2 LENGTH)), transformed as it is, and at the end turned back and its real part taken. So neither the
// padding nor the conjugate half is ever computed. A periodic row of LENGTH cells is a REAL_SIGNAL, and is not turned.
//
// Needs:   demag_row_access.cl (LAST a multiple of LANES)
// Layout:  frequencies in the order of `spectrum_index`; twiddles are followed by the shifts
// Launch:  PARTS groups per GROUP_LINES times LANES rows
// Traffic: 1 real and 1 complex value per cell and component, or little over half a complex one if periodic

struct Signal {
    GridRows rows;
    global const Twiddle* shifts;  // a factor for each position, unless REAL_SIGNAL
};

// A CPU's core takes lines in rising order. Over all positions, this covers the LANES rows of the next.
INLINE void prefetch_next_line(const GridRows* rows, const uint line, const uint position) {
    PREFETCH(rows->values + ((size_t)(line + 1) * FILLED + position) * LANES);
}

INLINE Complex load_signal(const Signal* signal, const uint line, const uint position) {
    prefetch_next_line(&signal->rows, line, position);
    const vreal value = load_cells(&signal->rows, line, position);
    if (REAL_SIGNAL) return (Complex)(value, (vreal)0);
    return (Complex)(value * signal->shifts[position].x, value * signal->shifts[position].y);
}
INLINE void store_signal(const Signal* signal, const uint line, const uint position, const Complex value) {
    prefetch_next_line(&signal->rows, line, position);
    store_cells(&signal->rows, line, position,
                REAL_SIGNAL ? value.lo : value.lo * signal->shifts[position].x + value.hi * signal->shifts[position].y);
}

// Where value q of a task lies, once `transpose_lanes` has made it LANES frequencies of one row.
INLINE size_t spectrum_index(const Task task, const int q) {
    return column_index(row_of(task.line, q % LANES), q / LANES * BLOCKS + task.index);
}

// Transposes each run of LANES values.
INLINE void transpose_lanes(Complex* v) {
#if LANES > 1
#pragma unroll
    for (int width = 1; width < LANES; width *= 2) {
        Complex dealt[LAST];
#pragma unroll
        for (int q = 0; q < LAST; q += 2) {
            const int to = q / LANES * LANES + q % LANES / 2;
            dealt[to] = (Complex)(v[q].lo.even, v[q + 1].lo.even, v[q].hi.even, v[q + 1].hi.even);
            dealt[to + LANES / 2] = (Complex)(v[q].lo.odd, v[q + 1].lo.odd, v[q].hi.odd, v[q + 1].hi.odd);
        }
        FOR_VALUES(LAST, v[q] = dealt[q]);
    }
#endif
}

kernel GROUP_SIZE(GROUP) void demag_rows_forward(global real* restrict spectrum, global const real* restrict m,
                                                 global const real* restrict saturation,
                                                 global const real* restrict twiddles, global real* spare,
                                                 const uint stage, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {{(global real*)m, saturation}, (global const Twiddle*)twiddles + LENGTH};
    const Transform transform = transform_of(&signal, twiddles, first_line, CEIL_DIV(ROWS, LANES), stage);
    start_forward(&transform, scratch);
    for (uint round = 0; round < ROUNDS(BLOCKS) && runs(&transform, STAGES - 1); ++round) {
        const Task task = task_of(&transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[MAX_RADIX];
        finish_forward(&transform, scratch, task, v);
        FOR_VALUES(LAST, PREFETCH((global Complex*)spectrum + spectrum_index(task, q) + LANES));
        transpose_lanes(v);
        FOR_VALUES(LAST, ((global Complex*)spectrum)[spectrum_index(task, q)] = v[q]);
    }
}

kernel GROUP_SIZE(GROUP) void demag_rows_inverse(global real* restrict h, global const real* restrict spectrum,
                                                 global const real* restrict twiddles, global real* spare,
                                                 const uint stage, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {{h, 0}, (global const Twiddle*)twiddles + LENGTH};
    const Transform transform = transform_of(&signal, twiddles, first_line, CEIL_DIV(ROWS, LANES), stage);
    for (uint round = 0; round < ROUNDS(BLOCKS) && runs(&transform, STAGES - 1); ++round) {
        const Task task = task_of(&transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[MAX_RADIX];
        FOR_VALUES(LAST, v[q] = ((global const Complex*)spectrum)[spectrum_index(task, q)]);
        FOR_VALUES(LAST, PREFETCH((global Complex*)spectrum + spectrum_index(task, q) + LANES));
        transpose_lanes(v);
        start_inverse(&transform, scratch, task, v);
    }
    finish_inverse(&transform, scratch);
}
