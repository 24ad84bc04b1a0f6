// One stochastic Heun step on a GPU. Each work-item keeps one line of the tile in registers, and neighbours meet in
// local memory: m of plane k and the predictor of plane k - 1 together, so a plane costs one barrier.
//
// Needs:   tile.cl, sums.cl (LANES = 1)
// Defines: GROUP (at least COLUMNS x ROWS)
// Launch:  one group per tile

// Beyond a rim lies a halo, of which only m is needed.
#define PITCH (COLUMNS + 2 * RIM0)
#define SLOTS (PITCH * (ROWS + 2 * RIM1))
#define HALO_CELLS (2 * RIM1 * COLUMNS + 2 * RIM0 * ROWS)
#define HALO_ROUNDS CEIL_DIV(HALO_CELLS, GROUP)
#define SHARED_PAIRS (6 * SLOTS > CEIL_DIV(SUMS * GROUP, 2) ? 6 * SLOTS : CEIL_DIV(SUMS * GROUP, 2))

#define LOAD_M(index) ((Vec3){m_x[index], m_y[index], m_z[index]})

INLINE int slot_of(const int column, const int row) { return (row + RIM1) * PITCH + column + RIM0; }

INLINE index_t offset_in_plane(const Tile* tile, const int column, const int row) {
    return (index_t)SOURCE1(tile->begin[1] - RIM1 + row) * N0 + SOURCE0(tile->begin[0] - RIM0 + column);
}

// Column and row of halo cell `index`: the rows below and above, then the columns left and right.
INLINE int2 halo_cell(const int index) {
    const int side = index - 2 * RIM1 * COLUMNS;
    if (side < 0) return (int2)(index % COLUMNS, index < COLUMNS ? -1 : ROWS);
    return (int2)(side % 2 ? COLUMNS : -1, side / 2);
}

INLINE void share(local real2* slot, const Vec3 m, const Vec3 p) {
    slot[0] = (real2)(m.x, p.x);
    slot[SLOTS] = (real2)(m.y, p.y);
    slot[2 * SLOTS] = (real2)(m.z, p.z);
}

INLINE void fetch(local const real2* slot, Vec3* m, Vec3* p) {
    const real2 x = slot[0], y = slot[SLOTS], z = slot[2 * SLOTS];
    *m = (Vec3){x.x, y.x, z.x};
    *p = (Vec3){x.y, y.y, z.y};
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void llg_step(STEP_PARAMETERS) {
    local real2 shared[SHARED_PAIRS];  // two planes, used in turn
    const Tile tile = tile_of_group();
    const int item = get_local_id(0);
    const bool active = GROUP == COLUMNS * ROWS || item < COLUMNS * ROWS;
    const int column = active ? item % COLUMNS : 0, row = active ? item / COLUMNS : 0;
    const int i = tile.begin[0] - RIM0 + column, j = tile.begin[1] - RIM1 + row;
    const bool owner = active && i >= tile.begin[0] && i < tile.end[0] && j >= tile.begin[1] && j < tile.end[1];
    const index_t line = offset_in_plane(&tile, column, row);
    const real line_weight = owner ? axis_weight(i, N0) * axis_weight(j, N1) : 0;
    const real deviation = coefficients.noise * root_temperature[tile.system];
    const uint id_low = ID_LOW(SOURCE0(i), SOURCE1(j), 0), id_high = ID_HIGH(SOURCE0(i), SOURCE1(j), 0, tile.system);

    const int first = tile.begin[2] - RIM2;
    Vec3 m_below = LOAD_M(plane_offset(first - RIM2, tile.system) + line);
    Vec3 m = LOAD_M(plane_offset(first, tile.system) + line);
    Vec3 m_above = LOAD_M(plane_offset(first + 1, tile.system) + line);
    Vec3 p_below = m, p = m, thermal = {0, 0, 0};  // of planes k - 2, k - 1 and k - 1

    Vec3 halo[HALO_ROUNDS + 1];
    int halo_slot[HALO_ROUNDS + 1];
    index_t halo_line[HALO_ROUNDS + 1];
#pragma unroll
    for (int h = 0; h < HALO_ROUNDS; ++h) {
        const int2 cell = halo_cell(min(item + h * GROUP, HALO_CELLS - 1));
        halo_slot[h] = slot_of(cell.x, cell.y);
        halo_line[h] = offset_in_plane(&tile, cell.x, cell.y);
        halo[h] = m;
        if (item + h * GROUP < HALO_CELLS) halo[h] = LOAD_M(plane_offset(first, tile.system) + halo_line[h]);
    }

    real sums[SUMS] = {0};
    real written = 0;
#ifndef UNROLL
#define UNROLL 2
#endif
#pragma unroll UNROLL
    for (int turn = 0; turn < TILE2 + 1 + RIM2; ++turn) {
        const int k = first + turn;
        local real2* plane = shared + (turn & 1) * 3 * SLOTS;
        if (active) share(plane + slot_of(column, row), m, p);
        const Vec3 m_ahead = LOAD_M(plane_offset(min(k + 2, tile.end[2] + 1), tile.system) + line);
#pragma unroll
        for (int h = 0; h < HALO_ROUNDS; ++h) {
            if (item + h * GROUP >= HALO_CELLS) continue;
            share(plane + halo_slot[h], halo[h], halo[h]);
            halo[h] = LOAD_M(plane_offset(min(k + 1, tile.end[2]), tile.system) + halo_line[h]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        Neighbours near_m, near_p;
        if (is_coupled(0)) {
            fetch(plane + slot_of(BESIDE0(column, -1), row), &near_m.below[0], &near_p.below[0]);
            fetch(plane + slot_of(BESIDE0(column, 1), row), &near_m.above[0], &near_p.above[0]);
        }
        if (is_coupled(1)) {
            fetch(plane + slot_of(column, BESIDE1(row, -1)), &near_m.below[1], &near_p.below[1]);
            fetch(plane + slot_of(column, BESIDE1(row, 1)), &near_m.above[1], &near_p.above[1]);
        }
        near_m.below[2] = m_below;
        near_m.above[2] = m_above;
        const int global_k = SOURCE2(first_plane + k);
        const Vec3 thermal_above =
            thermal_field(deviation, seed, step, id_low + ID_LOW(0, 0, global_k), id_high + ID_HIGH(0, 0, global_k, 0));
        const Vec3 p_above = predict(m, &near_m, thermal_above, &coefficients);
        if (k >= tile.begin[2] && k < tile.end[2]) {
            add_to_sums(sums, line_weight * axis_weight(global_k, N2), m, &near_m, &coefficients, with_energy);
        }

        if (owner && k > tile.begin[2] && k <= tile.end[2]) {
            near_p.below[2] = p_below;
            near_p.above[2] = p_above;
            const Vec3 next = correct(m_below, p, &near_p, thermal, &coefficients);
            const index_t index = owned_plane_offset(k - 1, tile.system) + line;
            next_x[index] = next.x;
            next_y[index] = next.y;
            next_z[index] = next.z;
            written += next.x;
        }
        m_below = m, m = m_above, m_above = m_ahead;
        p_below = p, p = p_above, thermal = thermal_above;
    }
    if (isnan(written)) find_fault(next_x, &tile, i, j, first_plane, step, fault);

    barrier(CLK_LOCAL_MEM_FENCE);
    local real* scratch = (local real*)shared;
#pragma unroll
    for (int q = 0; q < SUMS; ++q) scratch[q * GROUP + item] = sums[q];
    sum_over_group(scratch, SUMS, GROUP, partials + sums_offset + first_partial(&tile), PARTS);
}
