// In place of demag_columns.cl, for periodic columns whose length has no fast transform.
//
// Needs:   demag_column_access.cl, chirp.cl
// Launch:  one group per GROUP_LINES lines, TILE of which make a set
// Traffic: 2 FILLED complex values per line

struct Signal {
    Columns columns;
    global const Twiddle* chirp;
    bool inverse;
};

INLINE global Complex* frequency_at(const Signal* signal, const uint line, const uint k) {
    return slot_at(&signal->columns, line, 2 * k < FILLED ? 2 * k : 2 * (FILLED - k) - 1);
}

INLINE Complex load_signal(const Signal* signal, const uint line, const uint position) {
    if (signal->inverse) return *frequency_at(signal, line, position);
    return turned(*position_at(&signal->columns, line, position), signal->chirp[position]);
}

INLINE void store_signal(const Signal* signal, const uint line, const uint position, const Complex value) {
    if (signal->inverse) {
        *position_at(&signal->columns, line, position) = turned(value, (Twiddle)(1, -1) * signal->chirp[position]);
    } else {
        *frequency_at(signal, line, position) = value;
    }
}

#define COLUMN_PASS(name, inverse)                                                                          \
    kernel GROUP_SIZE(GROUP) void name(global real* restrict work, global real* restrict spectrum,          \
                                       global const real* restrict twiddles, global real* spare,            \
                                       const uint first_tile, const uint end_line, const uint first_line) { \
        DECLARE_SCRATCH(scratch, 1);                                                                        \
        const Signal signal = {columns_of(spectrum, work, first_tile), chirp_of(twiddles), inverse};        \
        const Transform transform = transform_of(&signal, twiddles, first_line, end_line, 0);               \
        start_chirp(&transform, scratch, inverse);                                                          \
        await_reads();                                                                                      \
        finish_inverse(&transform, scratch);                                                                \
    }

COLUMN_PASS(demag_columns_forward, false)
COLUMN_PASS(demag_columns_inverse, true)
