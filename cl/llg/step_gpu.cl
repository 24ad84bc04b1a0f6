// One stochastic Heun step on a GPU. Each work-item keeps LINES lines of the tile, one above the other, in registers.
// Neighbours meet in local memory, where m arrives some planes ahead of its use. One barrier a plane publishes both m
// of plane k and the predictor of plane k - 1.
//
// Needs:   tile.cl, staging.cl, sums.cl (LANES = 1)
// Defines: LINES, GROUP (at least ITEMS), RING (planes of m in local memory, at least 3)
// Launch:  one group per tile

#define PADDED_ROWS (CEIL_DIV(ROWS, LINES) * LINES)
#define ITEMS (COLUMNS * PADDED_ROWS / LINES)

// Beyond a rim lies a halo, of which only m is needed.
#define PITCH (COLUMNS + 2 * RIM0)
#define SLOTS (PITCH * (PADDED_ROWS + 2 * RIM1))
#define HALO_CELLS (2 * RIM1 * COLUMNS + 2 * RIM0 * PADDED_ROWS)
#define DUTIES (LINES + CEIL_DIV(HALO_CELLS, GROUP))

#define UNROLLED _Pragma("unroll")
#define EACH_LINE UNROLLED for (int line = 0; line < LINES; ++line)
#define HAS_DUTY (duty < LINES ? active : item + (duty - LINES) * GROUP < HALO_CELLS)
#define EACH_DUTY UNROLLED for (int duty = 0; duty < DUTIES; ++duty) if (HAS_DUTY)

INLINE int slot_of(const int column, const int row) { return (row + RIM1) * PITCH + column + RIM0; }

// The position of column 0 and row 0. A last tile that would overhang the grid is moved back to overlap its neighbour.
INLINE int2 corner(const Tile* tile) { return (int2)(tile->end[0] - TILE0 - RIM0, tile->end[1] - TILE1 - RIM1); }

INLINE index_t offset_in_plane(const Tile* tile, const int column, const int row) {
    return (index_t)SOURCE1(corner(tile).y + row) * N0 + SOURCE0(corner(tile).x + column);
}

// Column and row of halo cell `index`: the rows below and above, then the columns left and right.
INLINE int2 halo_cell(const int index) {
    const int side = index - 2 * RIM1 * COLUMNS;
    if (side < 0) return (int2)(index % COLUMNS, index < COLUMNS ? -1 : PADDED_ROWS);
    return (int2)(side % 2 ? COLUMNS : -1, side / 2);
}

INLINE void share(local real* slot, const Vec3 v) {
    slot[0] = v.x;
    slot[SLOTS] = v.y;
    slot[2 * SLOTS] = v.z;
}

INLINE Vec3 fetch(local const real* slot) { return (Vec3){slot[0], slot[SLOTS], slot[2 * SLOTS]}; }

// By component, since NVIDIA's compiler (driver 580) drops whole-struct copies between arrays in an unrolled loop.
INLINE void assign(Vec3* to, const Vec3 from) {
    to->x = from.x;
    to->y = from.y;
    to->z = from.z;
}

// One cell's m on its way to local memory; see staging.cl.
#define BEGIN_STAGING(slot, index)                                                          \
    ((Vec3){begin_staging(slot, m_x + (index)), begin_staging(slot + SLOTS, m_y + (index)), \
            begin_staging(slot + 2 * SLOTS, m_z + (index))})

INLINE void end_staging3(local real* slot, const Vec3 held) {
    end_staging(slot, held.x);
    end_staging(slot + SLOTS, held.y);
    end_staging(slot + 2 * SLOTS, held.z);
}

// The neighbours of line `line`, from the shared plane and from the work-item's own lines.
INLINE Neighbours gather(local const real* plane, const int column, const int first_row, const int line,
                         const Vec3* own, const Vec3 below, const Vec3 above) {
    const int row = first_row + line;
    Neighbours near;
    if (is_coupled(0)) {
        near.below[0] = fetch(plane + slot_of(BESIDE0(column, -1), row));
        near.above[0] = fetch(plane + slot_of(BESIDE0(column, 1), row));
    }
    if (is_coupled(1)) {
        near.below[1] = line > 0 ? own[line - 1] : fetch(plane + slot_of(column, BESIDE1(row, -1)));
        near.above[1] = line < LINES - 1 ? own[line + 1] : fetch(plane + slot_of(column, BESIDE1(row, 1)));
    }
    near.below[2] = below;
    near.above[2] = above;
    return near;
}

kernel GROUP_SIZE(GROUP) void llg_step(STEP_PARAMETERS) {
    UNPACK_COMPONENTS(const real, m);
    UNPACK_COMPONENTS(real, next);
    // RING planes of m, then two of the predictor.
    local real shared[(RING + 2) * 3 * SLOTS > SUMS * GROUP ? (RING + 2) * 3 * SLOTS : SUMS * GROUP];
    const Tile tile = tile_of_group();
    const uint item = get_local_id(0);
    // Spare work-items, which fill the last warp, follow the first one but write nothing.
    const bool active = GROUP == ITEMS || item < ITEMS;
    const int column = active ? item % COLUMNS : 0, row = active ? item / COLUMNS * LINES : 0;
    const int i = corner(&tile).x + column, j = corner(&tile).y + row;
    const index_t own_offset = (index_t)j * N0 + i;
    const int first = tile.begin[2] - RIM2;
    const real deviation = thermal_deviation(&coefficients, temperature[tile.system]);

    // At plane k: m of planes k - 1 and k, the predictor of k - 2 and k - 1, and the noise of k - 1.
    Vec3 m_below[LINES], m[LINES], p_below[LINES], p[LINES], thermal[LINES];
    uint id_low[LINES], id_high[LINES];
    real weight[LINES];  // zero where another group owns the line
    // The cells that this work-item brings into local memory: its own, then its share of the halo.
    int slot[DUTIES];
    index_t offset[DUTIES];
    EACH_LINE {
        const bool owner =
            active && i >= tile.begin[0] && i < tile.end[0] && j + line >= tile.begin[1] && j + line < tile.end[1];
        weight[line] = owner ? axis_weight(i, N0) * axis_weight(j + line, N1) : 0;
        slot[line] = slot_of(column, row + line);
        offset[line] = offset_in_plane(&tile, column, row + line);
        id_low[line] = ID_LOW(SOURCE0(i), SOURCE1(j + line), 0);
        id_high[line] = ID_HIGH(SOURCE0(i), SOURCE1(j + line), 0, tile.system);
        const index_t below = plane_offset(first - RIM2, tile.system) + offset[line];
        const index_t here = plane_offset(first, tile.system) + offset[line];
        m_below[line] = (Vec3){m_x[below], m_y[below], m_z[below]};
        m[line] = (Vec3){m_x[here], m_y[here], m_z[here]};
        p_below[line] = p[line] = thermal[line] = (Vec3){0, 0, 0};
    }
#pragma unroll
    for (int duty = LINES; duty < DUTIES; ++duty) {
        const int2 cell = halo_cell(item + (duty - LINES) * GROUP);
        slot[duty] = slot_of(cell.x, cell.y);
        offset[duty] = offset_in_plane(&tile, cell.x, cell.y);
    }
#pragma unroll
    for (int ahead = 0; ahead < RING - 1; ++ahead) {
        EACH_DUTY {
            local real* to = shared + ahead * 3 * SLOTS + slot[duty];
            end_staging3(to, BEGIN_STAGING(to, plane_offset(first + ahead, tile.system) + offset[duty]));
        }
        close_staging_batch();
    }

    real sums[SUMS] = {0};
    real written = 0;
#pragma unroll RING
    for (uint turn = 0; turn < TILE2 + 1 + RIM2; ++turn) {
        const int k = first + turn;
        local const real* shared_m = shared + turn % RING * 3 * SLOTS;
        local const real* shared_above = shared + (turn + 1) % RING * 3 * SLOTS;
        local real* shared_ahead = shared + (turn + RING - 1) % RING * 3 * SLOTS;
        local real* shared_p = shared + (RING + turn % 2) * 3 * SLOTS;
        EACH_LINE if (active) share(shared_p + slot[line], p[line]);
        AWAIT_STAGING(RING - 3);
        barrier(CLK_LOCAL_MEM_FENCE);

        Vec3 held[DUTIES], m_above[LINES], p_above[LINES], thermal_above[LINES];
        const index_t plane_ahead = plane_offset(min(k + RING - 1, tile.end[2] + 1), tile.system);
        EACH_DUTY held[duty] = BEGIN_STAGING(shared_ahead + slot[duty], plane_ahead + offset[duty]);
        close_staging_batch();

        const int global_k = SOURCE2(FIRST_PLANE + k);
        const real plane_weight = k >= tile.begin[2] && k < tile.end[2] ? axis_weight(global_k, N2) : 0;
        EACH_LINE {
            m_above[line] = fetch(shared_above + slot[line]);
            const Neighbours near = gather(shared_m, column, row, line, m, m_below[line], m_above[line]);
            thermal_above[line] =
                thermal_field(deviation, random_words(&key, step, id_low[line] + ID_LOW(0, 0, global_k),
                                                      id_high[line] + ID_HIGH(0, 0, global_k, 0)));
            p_above[line] = predict(m[line], &near, thermal_above[line], &coefficients);
            add_moment(sums, weight[line] * plane_weight, m[line]);
        }
        EACH_LINE {
            if (weight[line] == 0 || k <= tile.begin[2] || k > tile.end[2]) continue;
            const Neighbours near = gather(shared_p, column, row, line, p, p_below[line], p_above[line]);
            const Vec3 next = correct(m_below[line], p[line], &near, thermal[line], &coefficients);
            const index_t index = owned_plane_offset(k - 1, tile.system) + own_offset + line * N0;
            next_x[index] = next.x;
            next_y[index] = next.y;
            next_z[index] = next.z;
            written += next.x;
        }
        if (with_energy) {
            // Makes the compiler load the neighbours again rather than hold them in registers.
            mem_fence(CLK_LOCAL_MEM_FENCE);
            EACH_LINE {
                const Neighbours near = gather(shared_m, column, row, line, m, m_below[line], m_above[line]);
                add_energy(sums, weight[line] * plane_weight, m[line], &near, &coefficients);
            }
        }
        EACH_DUTY end_staging3(shared_ahead + slot[duty], held[duty]);
        EACH_LINE {
            assign(&m_below[line], m[line]);
            assign(&m[line], m_above[line]);
            assign(&p_below[line], p[line]);
            assign(&p[line], p_above[line]);
            assign(&thermal[line], thermal_above[line]);
        }
    }
    AWAIT_STAGING(0);
    if (isnan(written)) {
        EACH_LINE if (weight[line] != 0) find_fault(next_x, &tile, i, j + line, step, fault);
    }

    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int q = 0; q < SUMS; ++q) shared[q * GROUP + item] = sums[q];
    sum_over_group(shared, SUMS, GROUP, partials + sums_offset + first_partial(&tile), PARTS);
}
