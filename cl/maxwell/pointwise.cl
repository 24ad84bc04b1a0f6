// A kernel that corrects a stage by a function of INPUT, by default its change, at quadrature points of some cells.
//
// Needs:   field.cl, dense.cl, and from the term: KERNEL, its further PARAMETERS, and CORRECTION(change, slot, point)
// Defines: CELLS, GROUP, POINTS
// Layout:  cells[slot], padded with NO_CELL; `matrices` holds [point][node], then [node][point]
//          corners[slot]; points[point][vertex]
// Launch:  one group for each CELLS slots

#ifndef INPUT
#define INPUT(at) (load_field(out + at) - read_field(base + at))
#endif
#define DEFORMATION(slot, point) deformation_at(corners + 48 * (slot), vload4(point, points))

kernel GROUP_SIZE(GROUP) void KERNEL(global real* restrict out, global const real* restrict base,
                                     global const uint* restrict cells, global const real* restrict matrices,
                                     global const real* restrict corners,
                                     global const real* restrict points PARAMETERS) {
    local Field at_nodes[CELLS * NODES], at_points[CELLS * POINTS];
    const size_t first = get_group_id(0) * CELLS;
    FOR_TASKS(task, CELLS * NODES) {
        const uint cell = cells[first + task / NODES];
        const size_t at = (size_t)cell * CELL_VALUES + 6 * (task % NODES);
        if (cell != NO_CELL) at_nodes[task] = INPUT(at);
    }
    SHARE(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_TASKS(task, CELLS * BLOCKS(POINTS)) {
        const uint own = task / BLOCKS(POINTS), block = task % BLOCKS(POINTS);
        if (cells[first + own] == NO_CELL) continue;
        Field sums[4] = {0, 0, 0, 0};
        ADD_PRODUCT(sums, matrices, block, NODES, at_nodes[own * NODES + column])
        FOR_ROWS(point, block, POINTS) at_points[own * POINTS + point] = CORRECTION(sums[i], (first + own), point);
    }
    SHARE(CLK_LOCAL_MEM_FENCE);

    FOR_TASKS(task, CELLS * BLOCKS(NODES)) {
        const uint own = task / BLOCKS(NODES), block = task % BLOCKS(NODES);
        if (cells[first + own] == NO_CELL) continue;
        Field sums[4] = {0, 0, 0, 0};
        ADD_PRODUCT(sums, matrices + 4 * BLOCKS(POINTS) * NODES, block, POINTS, at_points[own * POINTS + column])
        add_to_nodes(out, cells[first + own], block, sums);
    }
}
