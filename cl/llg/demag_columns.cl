// The second and the fourth pass of the demagnetising convolution in three dimensions: transforms along storage axis 1.
//
// Needs:   demag_column_access.cl, half_spectrum.cl
// Launch:  one group per GROUP_LINES lines, TILE of which make a set
// Traffic: FILLED + LENGTH complex values per line

struct Signal {
    Columns columns;
};

INLINE Complex load_signal(const Signal* signal, const uint line, const uint position) {
    PREFETCH(position_at(&signal->columns, line + 1, position));
    return *position_at(&signal->columns, line, position);
}
INLINE void store_signal(const Signal* signal, const uint line, const uint position, const Complex value) {
    PREFETCH(position_at(&signal->columns, line + 1, position));
    *position_at(&signal->columns, line, position) = value;
}

INLINE global Complex* work_at(const Signal* signal, const Task task, const int q) {
    const Entry entry = half_spectrum_entry(task.index, q);
    return slot_at(&signal->columns, task.line, 2 * entry.index - entry.mirrored);
}

kernel GROUP_SIZE(GROUP) void demag_columns_forward(global real* restrict work, global real* restrict spectrum,
                                                    global const real* restrict twiddles, global real* spare,
                                                    const uint first_tile, const uint end_line, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {columns_of(spectrum, work, first_tile)};
    const Transform transform = transform_of(&signal, twiddles, first_line, end_line, 0);
    start_forward(&transform, scratch);
    await_reads();
    for (uint round = 0; round < ROUNDS(BLOCKS); ++round) {
        const Task task = task_of(&transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[MAX_RADIX];
        finish_forward(&transform, scratch, task, v);
        FOR_VALUES(LAST, *work_at(&signal, task, q) = v[q]);
    }
}

kernel GROUP_SIZE(GROUP) void demag_columns_inverse(global real* restrict work, global real* restrict spectrum,
                                                    global const real* restrict twiddles, global real* spare,
                                                    const uint first_tile, const uint end_line, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {columns_of(spectrum, work, first_tile)};
    const Transform transform = transform_of(&signal, twiddles, first_line, end_line, 0);
    for (uint round = 0; round < ROUNDS(BLOCKS); ++round) {
        const Task task = task_of(&transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[MAX_RADIX];
        FOR_VALUES(LAST, v[q] = *work_at(&signal, task, q));
        start_inverse(&transform, scratch, task, v);
    }
    await_reads();
    finish_inverse(&transform, scratch);
}
