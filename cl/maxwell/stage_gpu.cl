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

// Deals out `count` tasks for each cell. A work-item keeps its place within a cell, so that from round to round its
// addresses move by constants.
#define CHUNKS(count) CEIL_DIV(count, GROUP)
#define WIDTH(count) CEIL_DIV(count, CHUNKS(count))
#define ABREAST(count) (GROUP / WIDTH(count) < CELLS ? GROUP / WIDTH(count) : CELLS)
#define ROUNDS(count) (CEIL_DIV(CELLS, ABREAST(count)) * CHUNKS(count))
#define FOR_ROUNDS(count)                                                                                              \
    _Pragma("unroll") for (int round = 0, width = WIDTH(count), abreast = ABREAST(count), chunks = CHUNKS(count);      \
                           round < ROUNDS(count); ++round) if ((abreast * width == GROUP || item < abreast * width) && \
                                                               (CELLS_DONE + abreast <= CELLS || CELL < CELLS) &&      \
                                                               (TASKS_DONE + width <= (count) || TASK < (count)))
#define CELLS_DONE (round / chunks * abreast)
#define TASKS_DONE (round % chunks * width)
#define CELL ((size_t)(item / width) + CELLS_DONE)
#define TASK ((size_t)(item % width) + TASKS_DONE)

kernel GROUP_SIZE(GROUP) void maxwell_stage(STAGE_PARAMETERS) {
    local real store[ZERO_START + 6] __attribute__((aligned(16)));
    local real4 faces[CELLS * FACE_STRIDE];
    const uint item = get_local_id(0), first = get_group_id(0) * CELLS;
    const size_t start = (size_t)first * CELL_VALUES;
    links += 4 * (size_t)first;

    uint link_of[ROUNDS(TRACES)];
    FOR_ROUNDS(TRACES) link_of[round] = links[4 * CELL + (uint)TASK / FACE_NODES];
    FOR_ROUNDS(PAIRS) stage_pair(store + CELL * FIELD_STRIDE + 2 * TASK, in + start + CELL * CELL_VALUES + 2 * TASK);
    if (item < 6) store[ZERO_START + item] = 0;

    if (item < 4 * CELLS) {
        const uint cell = item / 4, face = item % 4;
        const real4 gradient = gradient_of(gradients, first + cell, face);
        const real4 material = material_of(materials, first + cell);
        const real scale = face == 0 ? scalars.for_e * material.x : scalars.for_h * material.y;
        faces[cell * FACE_STRIDE + 2 * face] = (real4)(gradient.x, gradient.y, gradient.z, scale);
        faces[cell * FACE_STRIDE + 2 * face + 1] = flux_weights(materials, first + cell, links[item], gradient);
    }

    uint beyond[ROUNDS(TRACES)];
    FOR_ROUNDS(TRACES) {
        const uint code = code_of(link_of[round]), neighbour = index_of(link_of[round]);
        const uint node = node_of(face_nodes, code, (uint)TASK % FACE_NODES);
        const uint place = TRACE_START + CELL * TRACE_STRIDE + 6 * TASK;
        const bool fetched = code < PEC && neighbour - first >= CELLS;
        beyond[round] = fetched ? place : code < PEC ? (neighbour - first) * FIELD_STRIDE + 6 * node : ZERO_START;
        global const real* trace = in + (size_t)neighbour * CELL_VALUES + 6 * node;
#pragma unroll
        for (int i = 0; i < 6; i += 2) {
            if (fetched) stage_pair(store + place + i, trace + i);
        }
    }
    close_staging_batch();
    AWAIT_STAGING(0);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_ROUNDS(TRACES) {
        const uint face = (uint)TASK / FACE_NODES;
        local const real* own = store + CELL * FIELD_STRIDE + 6 * node_of(face_nodes, face, (uint)TASK % FACE_NODES);
        local const real4* weights = faces + CELL * FACE_STRIDE + 2 * face;
        const Field result =
            flux(weights[0], weights[1], LOAD_FIELD(local, store + beyond[round]) - LOAD_FIELD(local, own));
        STORE_FIELD(local, store + TRACE_START + CELL * TRACE_STRIDE + 6 * TASK, result);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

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
    real2 held[ROUNDS(PAIRS)];
    FOR_ROUNDS(PAIRS) held[round] = PAIR(global const, base + start + CELL * CELL_VALUES, TASK);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_ROUNDS(PAIRS) {
        const real2 change = PAIR(local const, store + TRACE_START + CELL * TRACE_STRIDE, TASK);
        PAIR(global, out + start + CELL * CELL_VALUES, TASK) = held[round] + change;
    }
}
