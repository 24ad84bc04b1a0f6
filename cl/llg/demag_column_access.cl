// How the passes along storage axis 1 reach the spectrum and the work array.
//
// Needs:   fft.cl
// Defines: TILE, SETS, ROW_PITCH (at least SETS FILLED), SLOT_PITCH (at least the number of frequencies);
//          IN_PLACE (nothing is padded, and the spectrum is its own work array)
// Layout:  spectrum[tile][set][position][TILE] and work[tile - first_tile][set][slot][TILE], a set being a component,
//          plane and system. A frequency and its mirror image take neighbouring slots, so they share the tensor's row.

typedef struct {
    global Complex* spectrum;
    global Complex* work;
} Columns;

INLINE Columns columns_of(global real* spectrum, global real* work, const uint first_tile) {
    return (Columns){(global Complex*)spectrum + (size_t)first_tile * ROW_PITCH * TILE, (global Complex*)work};
}

INLINE global Complex* position_at(const Columns* columns, const uint line, const uint position) {
    const uint set = line / TILE;
    return columns->spectrum + ((size_t)(set / SETS) * ROW_PITCH + set % SETS * FILLED) * TILE + line % TILE +
           (size_t)position * TILE;
}

INLINE global Complex* slot_at(const Columns* columns, const uint line, const uint slot) {
    if (IN_PLACE) return position_at(columns, line, slot);
    return columns->work + (((size_t)(line / TILE) * SLOT_PITCH + slot) * TILE + line % TILE);
}

// In place, a work-item overwrites what others have read.
INLINE void await_reads(void) {
    if (IN_PLACE && GROUP > 1 && BLOCKS > 1) barrier(CLK_GLOBAL_MEM_FENCE);
}
