// One pass over the cells: evaluates the terms, hands them to `update`, and sums what the host asks to see.
//
// Needs:   sums.cl, fault.cl, runge_kutta.cl, terms.cl; and after it, a file that defines the functions declared below
// Defines: SWEEP_NAME; GROUP; TURNS (vectors per work-item); PARTS (groups per system);
//          TEMPERATURES (their offset in `cells`)
// Layout:  partials[offset + (system SUMS + sum) PARTS + part]; control[system][part] holds Gauges
// Launch:  one group per system and part
// Traffic: reads m, the demagnetising field and the parameters that vary, and whatever `update` moves

// Mirrored by llg::SweepOrders.
typedef struct {
    StageWeights stage;
    int updates;   // 0 only observes
    int observes;  // 0, 1 for the moment, or 2 for the energies too
    int choice;    // for `update`
} Orders;

// What `update` may work on. `out` may be `base`.
typedef struct {
    global real* out;
    global const real* base;
    global real* first_slopes;
    global real* later_slopes;
    global uint* fault;
    const Conditions* conditions;
    const Orders* orders;
    ulong step;
} Work;

// The Gauges of each lane, for a control kernel.
typedef struct {
    Vec3 largest;
    vreal sum;
} Measures;

INLINE vreal larger(const vreal a, const vreal b) { return a > b ? a : b; }

INLINE bool is_idle(const Work* work);
INLINE bool is_measured(const Work* work);
INLINE Measures update(const Work* work, const Place* at, const Terms* terms);

#define SUMS (3 + ENERGIES)
#define ROW_VECTORS (N0 / LANES)

INLINE void add_sums(vreal* sums, const Terms* t, const Place* at, const int observes) {
    const vreal moment = VARIES(SATURATION) ? at->fresh * parameter(at, SATURATION) : at->fresh;
    sums[0] += moment * t->m.x;
    sums[1] += moment * t->m.y;
    sums[2] += moment * t->m.z;
    if (observes < 2) return;
#pragma unroll
    for (int term = 0; term < ENERGIES; ++term) {
        if (IS_ACTIVE(term)) sums[3 + term] += at->fresh * t->present * t->energy[term];
    }
}

kernel GROUP_SIZE(GROUP) void SWEEP_NAME(global real* out, global const real* state, global const real* base,
                                         global const real* restrict demag, global real* first_slopes,
                                         global real* later_slopes, global const real* restrict cells,
                                         global real* restrict partials, global real* restrict control,
                                         global uint* fault, const Conditions conditions, const Orders orders,
                                         const NoiseKey key, const ulong step, const ulong offset) {
    local real scratch[SUMS * GROUP];
    local Gauges gauges[GROUP];
    const Work work = {out, base, first_slopes, later_slopes, fault, &conditions, &orders, step};
    const uint system = get_group_id(0) / PARTS, part = get_group_id(0) % PARTS, item = get_local_id(0);
    const real temperature = IS_ACTIVE(THERMAL) ? cells[TEMPERATURES + system] : 0;
    const int turns = orders.updates && is_idle(&work) ? 0 : TURNS;
    Measures measures = {ZERO3, 0};
    vreal sums[SUMS];
#pragma unroll
    for (int q = 0; q < SUMS; ++q) sums[q] = 0;

    for (int turn = 0; turn < turns; ++turn) {
        const index_t vector = ((index_t)part * TURNS + turn) * GROUP + item, row = vector / ROW_VECTORS;
        if (row >= (index_t)N1 * N2) break;
        const int column = vector % ROW_VECTORS, j = row % N1, k = row / N1;
        // A row's remainder goes with its last whole vector, which it overlaps.
        for (int extra = 0; extra <= (N0 % LANES != 0 && column == ROW_VECTORS - 1); ++extra) {
            const int i = column * LANES + extra * (N0 % LANES);
            const Place at = {i,
                              j,
                              k,
                              system,
                              owned_plane_offset(k, system) + (index_t)j * N0 + i,
                              row * N0 + i,
                              extra ? one_if_positive(lane_numbers() + (N0 % LANES - LANES + 1)) : (vreal)1,
                              conditions.uniform,
                              cells};
            const vuint columns = to_vuint(lane_numbers()) + (uint)i;
            const Vec3 normals =
                IS_ACTIVE(THERMAL)
                    ? thermal_field(1, random_words(&key, step, ID_LOW(columns, j, k), ID_HIGH(columns, j, k, system)))
                    : ZERO3;
            const Terms terms = terms_at(state, demag, &at, &conditions, normals, temperature);
            if (orders.observes) add_sums(sums, &terms, &at, orders.observes);
            if (!orders.updates) continue;
            const Measures here = update(&work, &at, &terms);
            // An overlapped lane has read what its first update stored.
            const Vec3 fresh = times(at.fresh, here.largest);
            measures.largest = (Vec3){larger(fresh.x, measures.largest.x), larger(fresh.y, measures.largest.y),
                                      larger(fresh.z, measures.largest.z)};
            measures.sum += at.fresh * here.sum;
        }
    }

    if (orders.updates && is_measured(&work)) {
        const Gauges own = (Gauges)(largest_of_lanes(measures.largest.x), largest_of_lanes(measures.largest.y),
                                    largest_of_lanes(measures.largest.z), sum_of_lanes(measures.sum));
        const Gauges all = merged_over_group(gauges, GROUP, own);
        if (item == 0) ((global Gauges*)control)[get_group_id(0)] = all;
    }
    if (orders.observes) {
#pragma unroll
        for (int q = 0; q < SUMS; ++q) scratch[q * GROUP + item] = sum_of_lanes(sums[q]);
        sum_over_group(scratch, SUMS, GROUP, partials + offset + (size_t)system * SUMS * PARTS + part, PARTS);
    }
}
