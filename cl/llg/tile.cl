// What the GPU and the CPU loop share: a group's tile, and the kernel's parameters.
//
// One launch makes a whole step. A group owns TILE0 x TILE1 x TILE2 cells of one system and marches along axis 2: at
// plane k it predicts, then corrects plane k - 1. The predictor never goes to device memory; a rim of one cell round
// the tile computes it again, noise included. An axis that the tile spans needs no rim.
//
// The sums are those of the state before the step: partials[sums_offset + (system SUMS + quantity) PARTS + part].
//
// Needs:   grid.cl, physics.cl, fault.cl
// Defines: TILE0, TILE1, TILE2
// Traffic: 3 reads and 3 writes per cell

#define TILES0 CEIL_DIV(N0, TILE0)
#define TILES1 CEIL_DIV(N1, TILE1)
#define PARTS (TILES0 * TILES1 * CEIL_DIV(PLANES, TILE2))

#define RIM0 (TILES0 > 1 && BOUNDARY0 != UNCOUPLED)
#define RIM1 (TILES1 > 1 && BOUNDARY1 != UNCOUPLED)
#define RIM2 (BOUNDARY2 != UNCOUPLED)

// Columns and rows on which the predictor is computed.
#define COLUMNS (TILE0 + 2 * RIM0)
#define ROWS (TILE1 + 2 * RIM1)

// The column or row that holds the neighbour on one side (-1 or 1).
#define BESIDE0(column, side) (RIM0 ? (column) + (side) : SOURCE0((column) + (side)))
#define BESIDE1(row, side) (RIM1 ? (row) + (side) : SOURCE1((row) + (side)))

#define STEP_PARAMETERS                                                                                             \
    global real *restrict next_x, global real *restrict next_second, global real *restrict next_third,              \
        global const real *restrict m_x, global const real *restrict m_second, global const real *restrict m_third, \
        global const real *restrict temperature, global real *restrict partials, global uint *restrict fault,       \
        const Coefficients coefficients, const NoiseKey key, const ulong step, const ulong sums_offset,             \
        const int with_energy

// The owned cells are begin <= position < end along each axis.
typedef struct {
    int system, part, begin[3], end[3];
} Tile;

INLINE Tile tile_of_group(void) {
    const uint part = (uint)get_group_id(0) % PARTS;
    const int i = part % TILES0 * TILE0, j = part / TILES0 % TILES1 * TILE1, k = part / (TILES0 * TILES1) * TILE2;
    return (Tile){(uint)get_group_id(0) / PARTS,
                  part,
                  {i, j, k},
                  {min(i + TILE0, N0), min(j + TILE1, N1), min(k + TILE2, PLANES)}};
}

INLINE size_t first_partial(const Tile* tile) { return (size_t)tile->system * SUMS * PARTS + tile->part; }

// Looks for the NaN that this work-item wrote, along its line (i, j) of the tile.
INLINE void find_fault(global const real* next_x, const Tile* tile, const int i, const int j, const ulong step,
                       global uint* fault) {
    for (int k = tile->begin[2]; k < tile->end[2]; ++k) {
        if (isnan(next_x[owned_plane_offset(k, tile->system) + (index_t)j * N0 + i])) {
            report_fault(fault, step, ID_LOW(i, j, FIRST_PLANE + k), ID_HIGH(i, j, FIRST_PLANE + k, tile->system));
            return;
        }
    }
}
