// Renews a field or current that varies in both space and time.
//
// Needs:   the function `drive`, from expr::to_opencl
// Defines: MAX_VALUES
// Layout:  `cells` has `count` results from `target` on, and the expression's parts of position alone from `parts` on
// Launch:  one work-item per cell (Kernel::for_each)
// Traffic: 1 read per part and 1 write per cell

// The expression's parts that do not depend on position.
typedef struct {
    real values[MAX_VALUES];
} Values;

kernel void llg_drive(global real* cells, const Values now, const ulong target, const ulong parts, const ulong first,
                      const ulong count) {
    const size_t i = first + get_global_id(0);
    if (i < count) cells[target + i] = drive(cells + parts + i, count, now.values);
}
