// How the passes along the rows reach the grid and the spectrum. A CPU's lanes are rows here, and frequencies in the
// other passes.
//
// Needs:   fft.cl
// Defines: ROWS (of all components and systems), ROW_PITCH, N1, N2, SYSTEMS, TILE; SATURATION_VARIES
// Layout:  m and h as in grid.cl, joined; spectrum[tile][row][TILE]

typedef struct {
    global real* values;
    global const real* saturation;
} GridRows;

// Lanes past the last row repeat it.
INLINE uint row_of(const uint line, const int lane) {
    return LANES == 1 && !PAIRED ? line : min(line * LANES + lane, ROWS - 1u);
}

INLINE vreal load_cells(const GridRows* rows, const uint line, const uint position) {
    real lanes[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const uint row = row_of(line, lane), grid_row = row / (N1 * SYSTEMS) % N2 * N1 + row % N1;
        lanes[lane] = (rows->values + (size_t)row * FILLED)[position];
        if (SATURATION_VARIES) lanes[lane] *= (rows->saturation + (size_t)grid_row * FILLED)[position];
    }
    return LOAD_LANES(lanes);
}

INLINE void store_cells(const GridRows* rows, const uint line, const uint position, const vreal value) {
    real lanes[LANES];
    STORE_LANES(lanes, value);
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        (rows->values + (size_t)row_of(line, lane) * FILLED)[position] = lanes[lane];
}

// Where a row keeps the LANES frequencies of one column.
INLINE size_t column_index(const uint row, const uint column) {
    return ((size_t)(column / TILE) * ROW_PITCH + row) * TILE + column % TILE;
}
