// The second and the fourth pass of the demagnetising convolution in three dimensions: transforms along storage axis 1.
//
// Needs:   fft.cl, half_spectrum.cl
// Defines: TILE, SETS, ROW_PITCH (at least SETS FILLED), SLOT_PITCH (at least LENGTH);
//          IN_PLACE (nothing is padded, and the spectrum is its own work array)
// Layout:  spectrum[tile][set][position][TILE] and work[tile - first_tile][set][slot][TILE], a set being a component,
//          plane and system. A frequency and its mirror image take neighbouring slots, so they share the tensor's row.
// Launch:  one group per GROUP_LINES lines, TILE of which make a set
// Traffic: FILLED + LENGTH complex values per line

struct Signal {
    global Complex* spectrum;
};

INLINE global Complex* signal_at(const Signal* signal, const uint line, const uint position) {
    const uint set = line / TILE;
    return signal->spectrum + ((size_t)(set / SETS) * ROW_PITCH + set % SETS * FILLED) * TILE + line % TILE +
           (size_t)position * TILE;
}
INLINE Complex load_signal(const Signal* signal, const uint line, const uint position) {
    return *signal_at(signal, line, position);
}
INLINE void store_signal(const Signal* signal, const uint line, const uint position, const Complex value) {
    *signal_at(signal, line, position) = value;
}

INLINE global Complex* work_at(global real* work, const Signal* signal, const Task task, const int q) {
    const Entry entry = half_spectrum_entry(task.index, q);
    const uint slot = 2 * entry.index - entry.mirrored;
    if (IN_PLACE) return signal_at(signal, task.line, slot);
    return (global Complex*)work + (((size_t)(task.line / TILE) * SLOT_PITCH + slot) * TILE + task.line % TILE);
}

// In place, a work-item overwrites what others have read.
INLINE void await_reads(void) {
    if (IN_PLACE && GROUP > 1 && BLOCKS > 1) barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel GROUP_SIZE(GROUP) void demag_columns_forward(global real* restrict work, global real* restrict spectrum,
                                                    global const real* restrict twiddles, global real* spare,
                                                    const uint first_tile, const uint end_line, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {(global Complex*)spectrum + (size_t)first_tile * ROW_PITCH * TILE};
    const Transform transform = transform_of(&signal, twiddles, first_line, end_line, 0);
    start_forward(&transform, scratch);
    await_reads();
    for (uint round = 0; round < ROUNDS(BLOCKS); ++round) {
        const Task task = task_of(&transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[MAX_RADIX];
        finish_forward(&transform, scratch, task, v);
        FOR_VALUES(LAST, *work_at(work, &signal, task, q) = v[q]);
    }
}

kernel GROUP_SIZE(GROUP) void demag_columns_inverse(global real* restrict work, global real* restrict spectrum,
                                                    global const real* restrict twiddles, global real* spare,
                                                    const uint first_tile, const uint end_line, const uint first_line) {
    DECLARE_SCRATCH(scratch, 1);
    const Signal signal = {(global Complex*)spectrum + (size_t)first_tile * ROW_PITCH * TILE};
    const Transform transform = transform_of(&signal, twiddles, first_line, end_line, 0);
    for (uint round = 0; round < ROUNDS(BLOCKS); ++round) {
        const Task task = task_of(&transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[MAX_RADIX];
        FOR_VALUES(LAST, v[q] = *work_at(work, &signal, task, q));
        start_inverse(&transform, scratch, task, v);
    }
    await_reads();
    finish_inverse(&transform, scratch);
}
