// The second level of many sums at once: totals[row] = sum of partials[row][0 .. parts).
//
// Needs:   lanes.cl (LANES = 1), sums.cl
// Defines: GROUP
// Launch:  one group per row
// Traffic: 1 read per part and 1 write per row

kernel GROUP_SIZE(GROUP) void sum_partials(global real* restrict totals, global const real* restrict partials,
                                           const ulong parts) {
    local real scratch[GROUP];
    const size_t row = get_group_id(0);
    RunningSum running = {0, 0};
    for (size_t part = get_local_id(0); part < parts; part += GROUP) accumulate(&running, partials[row * parts + part]);
    scratch[get_local_id(0)] = running.sum;
    sum_over_group(scratch, 1, GROUP, totals + row, 1);
}
