// Pieces for the first level of a two-level sum. The order of additions is fixed, so sums repeat bit for bit.
//
// Needs: lanes.cl

// Kahan's compensated sum: its error does not grow with the number of terms.
typedef struct {
    vreal sum, lost;
} RunningSum;

INLINE void accumulate(RunningSum* running, const vreal term) {
    const vreal corrected = term - running->lost, sum = running->sum + corrected;
    running->lost = (sum - running->sum) - corrected;
    running->sum = sum;
}

// A barrier that a group of one does not need costs PoCL seconds of compiling.
INLINE void share_sums(const int group_size) {
    if (group_size > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

// Sums `quantities` values over a group of `group_size`; all its work-items must call this. On entry scratch[q *
// group_size + i] is work-item i's share of quantity q. The sum of q goes to sums[q * stride].
INLINE void sum_over_group(local real* scratch, const int quantities, const int group_size, global real* sums,
                           const size_t stride) {
    const int columns = group_size < 32 ? group_size : 32;
    share_sums(group_size);
#pragma unroll
    for (int round = 0; round < CEIL_DIV(quantities * columns, group_size); ++round) {
        const uint task = get_local_id(0) + round * group_size;
        if (task >= quantities * columns) continue;
        local real* shares = scratch + task / columns * group_size;
        real sum = 0;
#pragma unroll
        for (int row = 0; row < group_size; row += columns) {
            if (row + task % columns < group_size) sum += shares[row + task % columns];
        }
        shares[task % columns] = sum;
    }
    share_sums(group_size);
#pragma unroll
    for (int round = 0; round < CEIL_DIV(quantities, group_size); ++round) {
        const uint q = get_local_id(0) + round * group_size;
        if (q >= quantities) continue;
        real sum = 0;
#pragma unroll
        for (int column = 0; column < columns; ++column) sum += scratch[q * group_size + column];
        sums[q * stride] = sum;
    }
}

// What a kernel that controls an iteration needs: the maxima of x, y and z, and the sum of w. A NaN shows only in w.
typedef JOIN(REAL_NAME, 4) Gauges;

INLINE Gauges merged(const Gauges a, const Gauges b) {
    return (Gauges)(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z), a.w + b.w);
}

// All work-items call this, at most 256, and the first gets the result. `scratch` has a place for each.
INLINE Gauges merged_over_group(local Gauges* scratch, const int group_size, Gauges own) {
    const int item = get_local_id(0);
#pragma unroll
    for (int stride = 16; stride >= 1; stride /= 16) {
        if (stride == 16 || item < 16) scratch[item] = own;
        share_sums(group_size);
        for (int other = item + stride; item < stride && other < min(group_size, 16 * stride); other += stride)
            own = merged(own, scratch[other]);
    }
    return own;
}

// The second level, by one group.
INLINE Gauges merged_parts(local Gauges* scratch, const int group_size, global const real* partials, const uint parts) {
    Gauges own = 0;
    for (uint part = get_local_id(0); part < parts; part += group_size)
        own = merged(own, ((global const Gauges*)partials)[part]);
    return merged_over_group(scratch, group_size, own);
}
