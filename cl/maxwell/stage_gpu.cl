// One stage, out = base + weight rate(in), for a GPU. A group takes CELLS cells through local memory:
//   1. fetch their fields, and the traces of neighbours outside the group;
//   2. turn traces into fluxes, one work-item for each node of a face;
//   3. take the curl and lift the fluxes in registers, one work-item for each component of a cell;
//   4. add to `base`, in the order of memory.
//
// Needs:   fault.cl, staging.cl, field.cl, faces.cl, BERNSTEIN_RATE
// Defines: CELLS, GROUP (at least 6 CELLS); FIELD_STRIDE, TRACE_STRIDE (reals from cell to cell in local memory)
// Launch:  one group for each CELLS cells; the tables are padded to that
// Traffic: 3 values per unknown, or 2 if `base` is `in`

#define PAIRS (3 * NODES)
#define TRACES (4 * FACE_NODES)
#define TRACE_START (CELLS * FIELD_STRIDE)
#define ZERO_START (TRACE_START + CELLS * TRACE_STRIDE)
#define FACE_STRIDE 9  // in real4: two for each face, and one against bank conflicts

#define ROUNDS(count) CEIL_DIV(CELLS*(count), GROUP)
// The tasks of this work-item, of `count` for each cell.
#define FOR_ROUNDS(count)                                                                 \
    _Pragma("unroll") for (uint round = 0, task = get_local_id(0); round < ROUNDS(count); \
                           ++round,                                                       \
                           task += GROUP) if ((round + 1) * GROUP <= CELLS * (count) || task < CELLS * (count))

INLINE uint trace_place(const uint task) {
    return TRACE_START + 6 * task + task / TRACES * (TRACE_STRIDE - 6 * TRACES);
}

kernel GROUP_SIZE(GROUP) void maxwell_stage(STAGE_PARAMETERS) {
    local real store[ZERO_START + 6] __attribute__((aligned(16)));
    local real4 faces[CELLS * FACE_STRIDE];
    const uint item = get_local_id(0), first = get_group_id(0) * CELLS;
    const size_t start = (size_t)first * CELL_VALUES;

    uint link_of[ROUNDS(TRACES)];
    FOR_ROUNDS(TRACES) link_of[round] = links[4 * (size_t)first + task / FACE_NODES];
    FOR_ROUNDS(PAIRS) stage_pair(store + 2 * task + task / PAIRS * (FIELD_STRIDE - CELL_VALUES), in + start + 2 * task);
    if (item < 6) store[ZERO_START + item] = 0;
#if PREFETCH_BASE
    for (uint line = item * 32 * 4 / sizeof(real); line < CELLS * CELL_VALUES; line += GROUP * 32 * 4 / sizeof(real))
        asm volatile("prefetch.global.L2 [%0];" ::"l"(base + start + line));
#endif

    FOR_ROUNDS(4) {
        const uint cell = task / 4, face = task % 4;
        const real4 gradient = gradient_of(gradients, first + cell, face);
        const real4 material = material_of(materials, first + cell);
        const real scale = face == 0 ? scalars.for_e * material.x : scalars.for_h * material.y;
        faces[cell * FACE_STRIDE + 2 * face] = (real4)(gradient.xyz, scale);
        faces[cell * FACE_STRIDE + 2 * face + 1] =
            flux_weights(materials, first + cell, links[4 * (size_t)first + task], gradient, scalars.upwind);
    }

    uint beyond[ROUNDS(TRACES)];
    FOR_ROUNDS(TRACES) {
        const uint code = code_of(link_of[round]), cell = index_of(link_of[round]);
        const uint node = face_nodes[min(code, PEC - 1u) * FACE_NODES + task % FACE_NODES];
        const bool fetched = code < PEC && cell - first >= CELLS;
        beyond[round] = fetched      ? trace_place(task)
                        : code < PEC ? (cell - first) * FIELD_STRIDE + 6 * node
                                     : ZERO_START;
        global const real* trace = in + (size_t)cell * CELL_VALUES + 6 * node;
#pragma unroll
        for (int i = 0; i < 6; i += 2) {
            if (fetched) stage_pair(store + beyond[round] + i, trace + i);
        }
    }
    close_staging_batch();
    AWAIT_STAGING(0);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_ROUNDS(TRACES) {
        const uint cell = task / TRACES, face = task % TRACES / FACE_NODES;
        const uint own = cell * FIELD_STRIDE + 6 * face_nodes[5 * FACE_NODES * face + task % TRACES];
        const Field jump = LOAD_FIELD(local, store + beyond[round]) - LOAD_FIELD(local, store + own);
        local const real4* weights = faces + cell * FACE_STRIDE + 2 * face;
        const Field result = flux(weights[0], weights[1], jump);
        STORE_FIELD(local, store + trace_place(task), result);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#if EARLY_BASE
    real2 held[ROUNDS(PAIRS)];
    FOR_ROUNDS(PAIRS) held[round] = PAIR(global const, base + start, task);
#endif
    if (item < 6 * CELLS) {
        const uint cell = item / 6, component = item % 6, magnetic = component / 3;
        const uint next = (component + 1) % 3, last = (component + 2) % 3;
        local const real* others = store + cell * FIELD_STRIDE + 3 * (1 - magnetic);
        local const real* geometry = (local const real*)(faces + cell * FACE_STRIDE);
        local real* column = store + TRACE_START + cell * TRACE_STRIDE + component;
        real rate[NODES], of_next[4], of_last[4];
#pragma unroll
        for (int vertex = 0; vertex < 4; ++vertex) {
            of_next[vertex] = (magnetic ? 1 : -1) * geometry[8 * vertex + last];
            of_last[vertex] = (magnetic ? -1 : 1) * geometry[8 * vertex + next];
        }
#define NEXT(node) others[6 * (node) + next]
#define LAST(node) others[6 * (node) + last]
#define FLUX(trace) column[6 * (trace)]
        BERNSTEIN_RATE(real)
        const real scale = geometry[8 * magnetic + 3];
        real sum = 0;
#pragma unroll
        for (int node = 0; node < NODES; ++node) sum += column[6 * node] = scale * rate[node];
        if (!isfinite(sum)) report_fault(fault, scalars.step, first + cell, 0);
    }
#if !EARLY_BASE
    real2 held[ROUNDS(PAIRS)];
    FOR_ROUNDS(PAIRS) held[round] = PAIR(global const, base + start, task);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_ROUNDS(PAIRS) {
        local const real* change = store + TRACE_START + task / PAIRS * (TRACE_STRIDE - CELL_VALUES);
        PAIR(global, out + start, task) = held[round] + PAIR(local const, change, task);
    }
}
