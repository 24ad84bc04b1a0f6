// One stochastic Heun step on a CPU. A single work-item sweeps the tile plane by plane, LANES cells at a time. It
// copies m into padded planes that stay in the cache, so the arithmetic meets no boundary. Each plane gets several
// short passes: one long loop would be a single chain of dependent instructions.
//
// Needs:   tile.cl, sums.cl (every tile is at least LANES wide)
// Launch:  one group of one work-item per tile

// A row is [padding][x][padding][y][padding][z]. Column -1 lies in the padding, and so may column COLUMNS.
#define PADDED (CEIL_DIV(COLUMNS, LANES) * LANES)
#define PADDING (LANES > 1 ? LANES : 2)
#define PITCH (PADDING + PADDED)
#define PLANE_SIZE ((ROWS + 2 * RIM1) * 3 * PITCH)
#define SCRATCH_SIZE ((6 + 2 * THERMAL) * PLANE_SIZE + PADDING)

// Three consecutive planes.
typedef struct {
    local real *below, *here, *above;
} Planes;

INLINE Planes advanced(const Planes planes) { return (Planes){planes.here, planes.above, planes.below}; }

INLINE int slot_of(const int column, const int row) { return (row + RIM1) * 3 * PITCH + PADDING + column; }
INLINE int owned_columns(const Tile* tile) { return N0 % TILE0 == 0 ? TILE0 : tile->end[0] - tile->begin[0]; }
INLINE int predicted_rows(const Tile* tile) { return tile->end[1] - tile->begin[1] + 2 * RIM1; }

INLINE Vec3 load(local const real* at) {
    return (Vec3){REALS(local, at), REALS(local, at + PITCH), REALS(local, at + 2 * PITCH)};
}

INLINE void store(local real* at, const Vec3 v) {
    REALS(local, at) = v.x;
    REALS(local, at + PITCH) = v.y;
    REALS(local, at + 2 * PITCH) = v.z;
}

INLINE Neighbours gather(const Planes planes, const int column, const int row) {
    Neighbours near;
    if (is_coupled(0)) {
        near.below[0] = load(planes.here + slot_of(column - 1, row));
        near.above[0] = load(planes.here + slot_of(column + 1, row));
    }
    if (is_coupled(1)) {
        near.below[1] = load(planes.here + slot_of(column, BESIDE1(row, -1)));
        near.above[1] = load(planes.here + slot_of(column, BESIDE1(row, 1)));
    }
    near.below[2] = load(planes.below + slot_of(column, row));
    near.above[2] = load(planes.above + slot_of(column, row));
    return near;
}

// Copies a plane of m: the tile, its rim, and one more cell all round.
INLINE void stage_plane(local real* plane, global const real* m[3], const Tile* tile, const int k) {
    const int begin = tile->begin[0], count = owned_columns(tile);
    for (int row = -RIM1; row < predicted_rows(tile) + RIM1; ++row) {
        const index_t offset = plane_offset(k, tile->system) + (index_t)SOURCE1(tile->begin[1] - RIM1 + row) * N0;
#pragma unroll
        for (int component = 0; component < 3; ++component) {
            global const real* from = m[component] + offset;
            local real* to = plane + slot_of(RIM0, row) + component * PITCH;
            // The last vector of a ragged row overlaps the one before it.
            for (int n = 0; n < count - LANES; n += LANES) REALS(local, to + n) = REALS(global, from + begin + n);
            REALS(local, to + count - LANES) = REALS(global, from + begin + count - LANES);
#pragma unroll
            for (int beyond = 1; beyond <= is_coupled(0) + RIM0; ++beyond) {
                to[-beyond] = from[SOURCE0(begin - beyond)];
                to[count - 1 + beyond] = from[SOURCE0(begin + count - 1 + beyond)];
            }
        }
    }
}

INLINE void draw_plane(local real* noise, local RandomWords* words, local const uint* column_cell, const Tile* tile,
                       const int global_k, const NoiseKey* key, const ulong step, const real deviation) {
    for (int row = 0; row < predicted_rows(tile); ++row) {
        const int j = SOURCE1(tile->begin[1] - RIM1 + row);
        for (int column = 0; column < PADDED; column += LANES) {
            const vuint i = LOAD_LANES(column_cell + column);
            words[(row * PADDED + column) / LANES] =
                random_words(key, step, ID_LOW(i, j, global_k), ID_HIGH(i, j, global_k, tile->system));
        }
    }
    for (int row = 0; row < predicted_rows(tile); ++row) {
        for (int column = 0; column < PADDED; column += LANES) {
            store(noise + slot_of(column, row), thermal_field(deviation, words[(row * PADDED + column) / LANES]));
        }
    }
}

// Predicts the middle plane of m and, if the tile owns it, adds it to the totals.
INLINE void predict_plane(local real* p, const Planes m, local const real* noise, const Tile* tile,
                          const Coefficients* c, local const real* column_weight, const real plane_weight,
                          const bool with_energy, RunningSum* totals) {
    for (int row = 0; row < predicted_rows(tile); ++row) {
        const int j = tile->begin[1] - RIM1 + row;
        const real weight = j >= tile->begin[1] && j < tile->end[1] ? plane_weight * axis_weight(j, N1) : 0;
        vreal sums[SUMS] = {0};
        for (int column = 0; column < PADDED; column += LANES) {
            const int slot = slot_of(column, row);
            const Neighbours near = gather(m, column, row);
            const Vec3 here = load(m.here + slot);
            add_moment(sums, REALS(local, column_weight + column), here);
            store(p + slot, predict(here, &near, load(noise + slot), c));
        }
        for (int column = 0; with_energy && column < PADDED; column += LANES) {
            const Neighbours near = gather(m, column, row);
            add_energy(sums, REALS(local, column_weight + column), load(m.here + slot_of(column, row)), &near, c);
        }
#pragma unroll
        for (int q = 0; q < SUMS; ++q) {
            if (q <= SUM_Z || with_energy) accumulate(&totals[q], weight * sums[q]);
        }
#pragma unroll
        for (int component = 0; component < 3 * (is_coupled(0) && !RIM0); ++component) {
            local real* line = p + slot_of(0, row) + component * PITCH;
            line[-1] = line[SOURCE0(-1)];
            line[N0] = line[SOURCE0(N0)];
        }
    }
}

// Corrects the middle plane of p, which is plane k. Returns the sum of the x components written.
INLINE vreal correct_plane(global real* next[3], local const real* m, const Planes p, local const real* noise,
                           const Tile* tile, const Coefficients* c, const int k) {
    vreal written = 0;
    for (int j = tile->begin[1]; j < tile->end[1]; ++j) {
        const int row = j - tile->begin[1] + RIM1;
        const index_t offset = owned_plane_offset(k, tile->system) + (index_t)j * N0 + tile->begin[0];
        for (int n = 0; n < owned_columns(tile); n += LANES) {
            const int at = n + LANES > owned_columns(tile) ? owned_columns(tile) - LANES : n,
                      slot = slot_of(RIM0 + at, row);
            const Neighbours near = gather(p, RIM0 + at, row);
            const Vec3 corrected = correct(load(m + slot), load(p.here + slot), &near, load(noise + slot), c);
            REALS(global, next[0] + offset + at) = corrected.x;
            REALS(global, next[1] + offset + at) = corrected.y;
            REALS(global, next[2] + offset + at) = corrected.z;
            written += corrected.x;
        }
    }
    return written;
}

kernel GROUP_SIZE(1) void llg_step(STEP_PARAMETERS) {
    UNPACK_COMPONENTS(const real, m);
    UNPACK_COMPONENTS(real, next);
    local real scratch[SCRATCH_SIZE] __attribute__((aligned(64)));
    local real column_weight[PADDED] __attribute__((aligned(64)));
    local uint column_cell[PADDED] __attribute__((aligned(64)));
    local RandomWords words[THERMAL ? ROWS * PADDED / LANES : 1];
    global const real* old[3] = {m_x, m_y, m_z};
    global real* next[3] = {next_x, next_y, next_z};
    const Tile tile = tile_of_group();
    const real deviation = thermal_deviation(&coefficients, temperature[tile.system]);

    Planes m = {scratch, scratch + PLANE_SIZE, scratch + 2 * PLANE_SIZE};
    Planes p = {scratch + 3 * PLANE_SIZE, scratch + 4 * PLANE_SIZE, scratch + 5 * PLANE_SIZE};
    // Lanes that hold no cell enter the sums with weight zero, so they must be finite.
    for (int n = 0; n < 3 * PLANE_SIZE + PADDING; n += LANES) REALS(local, scratch + n) = 0;
    for (int column = 0; column < PADDED; ++column) {
        const int i = tile.begin[0] - RIM0 + column;
        column_cell[column] = SOURCE0(i);
        column_weight[column] = i >= tile.begin[0] && i < tile.end[0] ? axis_weight(i, N0) : 0;
    }

    RunningSum totals[SUMS] = {{0, 0}};
    vreal written = 0;
    const int first = tile.begin[2] - RIM2;
    for (int k = first - 1 - RIM2; k <= tile.end[2]; ++k) {
        m = advanced(m);
        p = advanced(p);
        local real* noise = scratch + THERMAL * (6 + (k & 1)) * PLANE_SIZE;
        local const real* noise_below = scratch + THERMAL * (7 - (k & 1)) * PLANE_SIZE;
        if (k + 1 < tile.end[2] + 2 * RIM2) stage_plane(m.above, old, &tile, k + 1);
        if (k >= first && k < tile.end[2] + RIM2) {
            const int global_k = SOURCE2(FIRST_PLANE + k);
            const real weight = k >= tile.begin[2] && k < tile.end[2] ? axis_weight(global_k, N2) : 0;
            if (THERMAL) draw_plane(noise, words, column_cell, &tile, global_k, &key, step, deviation);
            predict_plane(p.above, m, noise, &tile, &coefficients, column_weight, weight, with_energy, totals);
        }
        if (k > tile.begin[2]) written += correct_plane(next, m.below, p, noise_below, &tile, &coefficients, k - 1);
    }

    if (isnan(sum_of_lanes(written))) {
        for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
            for (int i = tile.begin[0]; i < tile.end[0]; ++i) find_fault(next_x, &tile, i, j, step, fault);
        }
    }
#pragma unroll
    for (int q = 0; q < SUMS; ++q) {
        partials[sums_offset + first_partial(&tile) + q * (size_t)PARTS] = sum_of_lanes(totals[q].sum);
    }
}
