// One stage, out = base + weight rate(in), for a CPU: the six components of a node share a vector register.
//
// Needs:   fault.cl, field.cl, faces.cl, BERNSTEIN_RATE
// Defines: CELLS
// Launch:  one work-item for each CELLS cells; the tables are padded to that
// Traffic: 3 values per unknown, or 2 if `base` is `in`

kernel GROUP_SIZE(1) void maxwell_stage(STAGE_PARAMETERS) {
    const size_t first = get_global_id(0) * CELLS;
    for (size_t cell = first; cell < first + CELLS; ++cell) {
        const size_t start = cell * CELL_VALUES;
        Field fluxes[4 * FACE_NODES], rate[NODES], of_next[4], of_last[4];
#pragma unroll
        for (uint face = 0; face < 4; ++face) {
            const uint link = links[4 * cell + face];
            const bool wall = code_of(link) >= PEC;
            const real4 gradient = gradient_of(gradients, cell, face);
            const real4 weights = flux_weights(materials, cell, link, gradient, scalars.upwind);
            global const real* beyond = in + (wall ? start : (size_t)index_of(link) * CELL_VALUES);
            global const uchar* nodes_beyond = face_nodes + (wall ? 0 : code_of(link)) * FACE_NODES;
            const real seen = wall ? 0 : 1;
            for (uint node = 0; node < FACE_NODES; ++node) {
                const Field own = read_field(in + start + 6 * face_nodes[6 * face * FACE_NODES + node]);
                const Field jump = seen * read_field(beyond + 6 * nodes_beyond[node]) - own;
                fluxes[face * FACE_NODES + node] = flux(gradient, weights, jump);
            }
            of_next[face] = each(-1, 1) * last_axis(both(gradient));
            of_last[face] = each(1, -1) * next_axis(both(gradient));
        }
#define NEXT(node) next_axis(swapped(read_field(in + start + 6 * (node))))
#define LAST(node) last_axis(swapped(read_field(in + start + 6 * (node))))
#define FLUX(trace) fluxes[trace]
        BERNSTEIN_RATE(Field)
        const real4 material = material_of(materials, cell);
        const Field scale = each(scalars.for_e * material.x, scalars.for_h * material.y);
        Field sum = 0;
#pragma unroll
        for (int node = 0; node < NODES; ++node) {
            const Field value = read_field(base + start + 6 * node) + scale * rate[node];
            store_field(out + start + 6 * node, value);
            sum += value;
        }
        if (!isfinite(sum_of_components(sum))) report_fault(fault, scalars.step, cell, 0);
    }
}
