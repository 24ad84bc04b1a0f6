// The body of a kernel that corrects a stage by a function of its change, out - base, at points of some cells.
//
// Needs:   field.cl, dense.cl
// Defines: CELLS, GROUP, POINTS
// Layout:  cells[slot], padded with NO_CELL; `matrices` holds [point][node], then [node][point]
// Launch:  one group for each CELLS slots

// `correction` is an expression in `change`, `slot` and `point`.
#define CORRECT_AT_POINTS(correction)                                                                             \
    local Field at_nodes[CELLS * NODES], at_points[CELLS * POINTS];                                               \
    const size_t first = get_group_id(0) * CELLS;                                                                 \
    FOR_TASKS(task, CELLS* NODES) {                                                                               \
        const uint cell = cells[first + task / NODES];                                                            \
        const size_t at = (size_t)cell * CELL_VALUES + 6 * (task % NODES);                                        \
        at_nodes[task] = cell == NO_CELL ? (Field)(0) : load_field(out + at) - load_field(base + at);             \
    }                                                                                                             \
    SHARE_LOCAL();                                                                                                \
    FOR_TASKS(task, CELLS* BLOCKS(POINTS)) {                                                                      \
        const uint own = task / BLOCKS(POINTS), block = task % BLOCKS(POINTS);                                    \
        const size_t slot = first + own;                                                                          \
        if (cells[slot] == NO_CELL) continue;                                                                     \
        Field sums[4] = {0, 0, 0, 0};                                                                             \
        ADD_PRODUCT(sums, matrices, block, NODES, at_nodes[own * NODES + column])                                 \
        FOR_ROWS(point, block, POINTS) {                                                                          \
            const Field change = sums[i];                                                                         \
            at_points[own * POINTS + point] = correction;                                                         \
        }                                                                                                         \
    }                                                                                                             \
    SHARE_LOCAL();                                                                                                \
    FOR_TASKS(task, CELLS* BLOCKS(NODES)) {                                                                       \
        const uint own = task / BLOCKS(NODES), block = task % BLOCKS(NODES);                                      \
        if (cells[first + own] == NO_CELL) continue;                                                              \
        Field sums[4] = {0, 0, 0, 0};                                                                             \
        ADD_PRODUCT(sums, matrices + 4 * BLOCKS(POINTS) * NODES, block, POINTS, at_points[own * POINTS + column]) \
        add_to_nodes(out, cells[first + own], block, sums);                                                       \
    }
