// The first level of the sum of eps E^2 + mu (Z0 H)^2 over cells, as a sum of squares.
//
// Needs:   lanes.cl, sums.cl, field.cl, dense.cl, deformation.cl
// Defines: GROUP, POINTS, CURVED (the cells are listed, and the rows of `root` are weighted values at `points`)
// Layout:  root[row][node], whose square is the mass matrix; weights[slot] = volume (eps, mu)
// Launch:  one group per part; each takes `chunk` consecutive slots
// Traffic: 1 value per unknown

kernel GROUP_SIZE(GROUP) void maxwell_energy(global real* restrict partials, const ulong offset,
                                             global const real* restrict fields, global const real* restrict root,
                                             global const real* restrict weights, global const uint* restrict cells,
                                             global const real* restrict corners, global const real* restrict points,
                                             const uint count, const uint chunk) {
    local real scratch[GROUP];
    const uint first = min(count, (uint)get_group_id(0) * chunk);
    RunningSum running = {0, 0};
    FOR_TASKS(task, min(chunk, count - first) * BLOCKS(POINTS)) {
        const size_t slot = first + task / BLOCKS(POINTS);
        const uint block = task % BLOCKS(POINTS);
        global const real* nodes = fields + (CURVED ? cells[slot] : slot) * CELL_VALUES;
        Field sums[4] = {0, 0, 0, 0}, squares = 0;
        ADD_PRODUCT(sums, root, block, NODES, read_field(nodes + 6 * column))
        FOR_ROWS(point, block, POINTS) {
#if CURVED
            const Matrix f = deformation_at(corners + 48 * slot, vload4(point, points));
            const Field u = cartesian(f, sums[i]);
            squares += determinant(f) * u * u;
#else
            squares += sums[i] * sums[i];
#endif
        }
        accumulate(&running, sum_of_components(each(weights[2 * slot], weights[2 * slot + 1]) * squares));
    }
    scratch[get_local_id(0)] = running.sum;
    sum_over_group(scratch, 1, GROUP, partials + offset + get_group_id(0), 1);
}
