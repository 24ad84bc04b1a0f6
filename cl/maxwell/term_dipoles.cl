// Adds a batch of dipoles to a stage. A work-item takes one node of each dipole's cell, so dipoles may share a cell.
//
// Needs:   field.cl
// Layout:  cells[dipole]; loads[dipole][node][axis], the E of a unit change of moment
// Launch:  one work-item per node of a cell (Kernel::for_each)
// Traffic: 9 values per node and dipole

#define BATCH 32

// Mirrored by maxwell::DipoleBatch.
typedef struct {
    real changes[BATCH];
    uint first, count;
} DipoleBatch;

kernel void maxwell_dipoles(global real* restrict out, global const uint* restrict cells,
                            global const real* restrict loads, const DipoleBatch batch, const ulong first,
                            const ulong count) {
    const size_t node = first + get_global_id(0);
    if (node >= count) return;
    for (uint i = 0; i < batch.count; ++i) {
        const size_t dipole = batch.first + i;
        global real* e = out + (size_t)cells[dipole] * CELL_VALUES + 6 * node;
        for (int axis = 0; axis < 3; ++axis) e[axis] += batch.changes[i] * loads[3 * (dipole * NODES + node) + axis];
    }
}
