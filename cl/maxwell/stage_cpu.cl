// One stage, out = base + weight rate(in), for a CPU: the six components of a node share a vector register.
//
// Needs:   fault.cl, field.cl, faces.cl, BERNSTEIN_RATE
// Defines: CELLS
// Launch:  one work-item for each CELLS cells; the tables are padded to that
// Traffic: 3 values per unknown, or 2 if `base` is `in`

#define LINE (64 / sizeof(real))
#define AHEAD CEIL_DIV(32, NODES)

kernel GROUP_SIZE(1) void maxwell_stage(STAGE_PARAMETERS) {
    const size_t first = get_global_id(0) * CELLS;
    for (size_t cell = first; cell < first + CELLS; ++cell) {
        const size_t start = cell * CELL_VALUES;
        // The hardware foresees a cell's own values, but not those of its neighbours.
        for (uint face = 0; face < 4; ++face) {
            const size_t ahead = index_of(links[4 * min(cell + AHEAD, get_global_size(0) * CELLS - 1) + face]);
            for (uint line = 0; line < CELL_VALUES; line += LINE) PREFETCH(in + ahead * CELL_VALUES + line);
        }
        Field fluxes[4 * FACE_NODES], rate[NODES], of_next[4], of_last[4];
#pragma unroll
        for (uint face = 0; face < 4; ++face) {
            const uint link = links[4 * cell + face];
            const bool wall = code_of(link) >= PEC;
            const real4 gradient = gradient_of(gradients, cell, face);
            const real4 weights = flux_weights(materials, cell, link, gradient);
            global const real* beyond = in + (wall ? start : (size_t)index_of(link) * CELL_VALUES);
            const real seen = wall ? 0 : 1;
#pragma unroll 3
            for (uint node = 0; node < FACE_NODES; ++node) {
                const Field own = read_field(in + start + 6 * node_of(face_nodes, face, node));
                const Field jump = seen * read_field(beyond + 6 * node_of(face_nodes, code_of(link), node)) - own;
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
