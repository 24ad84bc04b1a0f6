// One stochastic Heun step on a CPU. A single work-item sweeps the tile row by row, LANES cells at a time. It copies m
// into padded planes that stay in the cache, so the sweep itself meets no boundary and no ragged end.
//
// Needs:   tile.cl, sums.cl
// Launch:  one group of one work-item per tile

// A row is [padding][x][padding][y][padding][z]. Column -1 lies in the padding, and so may column COLUMNS.
#define PADDED (CEIL_DIV(COLUMNS, LANES) * LANES)
#define PADDING (LANES > 1 ? LANES : 2)
#define PITCH (PADDING + PADDED)
#define ROW_SIZE (3 * PITCH)
#define PLANE_SIZE ((ROWS + 2 * RIM1) * ROW_SIZE)
// Three planes of m, two of the predictor, one of noise, and a row of results.
#define SCRATCH_SIZE ((5 + THERMAL) * PLANE_SIZE + ROW_SIZE + PADDING)

INLINE Vec3 load(local const real* at) { return (Vec3){LOAD_LANES(at), LOAD_LANES(at + PITCH), LOAD_LANES(at + 2 * PITCH)}; }

INLINE void store(local real* at, const Vec3 v) {
    STORE_LANES(at, v.x);
    STORE_LANES(at + PITCH, v.y);
    STORE_LANES(at + 2 * PITCH, v.z);
}

INLINE int row_offset(const int row) { return (row + RIM1) * ROW_SIZE + PADDING; }

// The last vector of a ragged row overlaps the one before it. A macro, since the address spaces differ.
#define COPY_ROW(to, from, count)                                                              \
    if ((count) < LANES) {                                                                     \
        for (int n = 0; n < (count); ++n) (to)[n] = (from)[n];                                 \
    } else {                                                                                   \
        for (int n = 0; n < (count); n += LANES) {                                             \
            const int at = n + LANES > (count) ? (count) - LANES : n;                          \
            STORE_LANES((to) + at, LOAD_LANES((from) + at));                                   \
        }                                                                                      \
    }

// Copies one component of a plane: the tile, its rim, and one more cell all round.
INLINE void stage(local real* plane, global const real* from, const Tile* tile) {
    const int begin = tile->begin[0], count = TILES0 == 1 ? N0 : tile->end[0] - begin;
    for (int row = -RIM1; row < tile->end[1] - tile->begin[1] + 3 * RIM1; ++row) {
        global const real* line = from + (index_t)SOURCE1(tile->begin[1] - RIM1 + row) * N0;
        local real* owned = plane + row_offset(row) + RIM0;
        COPY_ROW(owned, line + begin, count)
#pragma unroll
        for (int beyond = 1; beyond <= is_coupled(0) + RIM0; ++beyond) {
            owned[-beyond] = line[SOURCE0(begin - beyond)];
            owned[count - 1 + beyond] = line[SOURCE0(begin + count - 1 + beyond)];
        }
    }
}

INLINE void load_neighbours_in_plane(Neighbours* near, local const real* plane, const int row, const int column) {
    if (is_coupled(0)) {
        near->below[0] = load(plane + row_offset(row) + column - 1);
        near->above[0] = load(plane + row_offset(row) + column + 1);
    }
    if (is_coupled(1)) {
        near->below[1] = load(plane + row_offset(BESIDE1(row, -1)) + column);
        near->above[1] = load(plane + row_offset(BESIDE1(row, 1)) + column);
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void llg_step(STEP_PARAMETERS) {
    local real scratch[SCRATCH_SIZE] __attribute__((aligned(64)));
    local real column_weight[PADDED] __attribute__((aligned(64)));
    local uint column_cell[PADDED] __attribute__((aligned(64)));
    const Tile tile = tile_of_group();
    const real deviation = coefficients.noise * root_temperature[tile.system];
    const int owned_columns = TILES0 == 1 ? N0 : tile.end[0] - tile.begin[0];

    // Lanes that hold no cell must hold something harmless.
    for (int n = 0; n < SCRATCH_SIZE; n += LANES) STORE_LANES(scratch + n, (vreal)1);
    for (int column = 0; column < PADDED; ++column) {
        const int i = tile.begin[0] - RIM0 + column;
        column_cell[column] = SOURCE0(i);
        column_weight[column] = i >= tile.begin[0] && i < tile.end[0] ? axis_weight(i, N0) : 0;
    }
    local real *m_below = scratch, *m_here = m_below + PLANE_SIZE, *m_above = m_here + PLANE_SIZE;
    local real *p_old = m_above + PLANE_SIZE, *p_last = p_old + PLANE_SIZE;  // of planes k - 2 and k - 1
    local real *noise = p_last + PLANE_SIZE, *results = noise + THERMAL * PLANE_SIZE + PADDING;

    RunningSum totals[SUMS] = {{0, 0}};
    vreal written = 0;
    const int first = tile.begin[2] - RIM2;
    for (int k = first - 1 - RIM2; k <= tile.end[2]; ++k) {
        local real* const spare = m_below;
        m_below = m_here, m_here = m_above, m_above = spare;
        if (k + 1 < tile.end[2] + 2 * RIM2) {
            const index_t offset = plane_offset(k + 1, tile.system);
            stage(m_above, m_x + offset, &tile);
            stage(m_above + PITCH, m_y + offset, &tile);
            stage(m_above + 2 * PITCH, m_z + offset, &tile);
        }
        if (k < first) continue;

        const int global_k = SOURCE2(first_plane + k);
        const real plane_weight = k >= tile.begin[2] && k < tile.end[2] ? axis_weight(global_k, N2) : 0;
        for (int row = 0; row < tile.end[1] - tile.begin[1] + 2 * RIM1; ++row) {
            const int j = tile.begin[1] - RIM1 + row, global_j = SOURCE1(j);
            const bool owned_row = j >= tile.begin[1] && j < tile.end[1], correcting = owned_row && k > tile.begin[2];
            vreal sums[SUMS] = {0};
            for (int column = 0; column < PADDED; column += LANES) {
                const int at = row_offset(row) + column;
                const vuint i = LOAD_LANES(column_cell + column);
                const Vec3 thermal_above = thermal_field(deviation, seed, step, ID_LOW(i, global_j, global_k),
                                                         ID_HIGH(i, global_j, global_k, tile.system));
                Neighbours near;
                load_neighbours_in_plane(&near, m_here, row, column);
                near.below[2] = load(m_below + at);
                near.above[2] = load(m_above + at);
                const Vec3 m = load(m_here + at), p_above = predict(m, &near, thermal_above, &coefficients);
                add_to_sums(sums, LOAD_LANES(column_weight + column), m, &near, &coefficients, with_energy);

                if (correcting) {
                    load_neighbours_in_plane(&near, p_last, row, column);
                    near.below[2] = load(p_old + at);
                    near.above[2] = p_above;
                    const Vec3 thermal = THERMAL ? load(noise + at) : thermal_above;
                    const Vec3 next = correct(load(m_below + at), load(p_last + at), &near, thermal, &coefficients);
                    store(results + column, next);
                    written += next.x;
                }
                store(p_old + at, p_above);
                if (THERMAL) store(noise + at, thermal_above);
            }
            if (is_coupled(0) && !RIM0) {
#pragma unroll
                for (int component = 0; component < 3; ++component) {
                    local real* p = p_old + row_offset(row) + component * PITCH;
                    p[-1] = p[SOURCE0(-1)];
                    p[N0] = p[SOURCE0(N0)];
                }
            }
            if (correcting) {
                const index_t offset = owned_plane_offset(k - 1, tile.system) + (index_t)j * N0 + tile.begin[0];
                COPY_ROW(next_x + offset, results + RIM0, owned_columns)
                COPY_ROW(next_y + offset, results + RIM0 + PITCH, owned_columns)
                COPY_ROW(next_z + offset, results + RIM0 + 2 * PITCH, owned_columns)
            }
            if (owned_row && plane_weight > 0) {
#pragma unroll
                for (int q = 0; q < SUMS; ++q) {
                    if (q <= SUM_Z || with_energy) accumulate(&totals[q], plane_weight * axis_weight(j, N1) * sums[q]);
                }
            }
        }
        local real* const newest = p_old;
        p_old = p_last, p_last = newest;
    }

    if (isnan(sum_of_lanes(written))) {
        for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
            for (int i = tile.begin[0]; i < tile.end[0]; ++i) find_fault(next_x, &tile, i, j, first_plane, step, fault);
        }
    }
#pragma unroll
    for (int q = 0; q < SUMS; ++q) partials[sums_offset + first_partial(&tile) + q * (size_t)PARTS] = sum_of_lanes(totals[q].sum);
}
