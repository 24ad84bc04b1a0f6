// The first level of sum_i weights[i] values[i] over the owned range [begin, end).
//
// Needs:   lanes.cl, sums.cl
// Defines: GROUP (1 on a CPU, where LANES > 1)
// Launch:  one group per part; each takes `chunk` consecutive values
// Traffic: 2 reads per value

kernel GROUP_SIZE(GROUP) void weighted_sum(global real* restrict partials, const ulong offset,
                                           global const real* restrict values, global const real* restrict weights,
                                           const ulong begin, const ulong end, const ulong chunk) {
    local real scratch[GROUP];
    const size_t part = get_group_id(0), stop = min(end, begin + (part + 1) * chunk);
    size_t i = begin + part * chunk + get_local_id(0) * LANES;
    RunningSum running = {0, 0};
    for (; i + LANES <= stop; i += GROUP * LANES)
        accumulate(&running, LOAD_LANES(weights + i) * LOAD_LANES(values + i));
    real tail = 0;
    for (; i < stop; ++i) tail += weights[i] * values[i];
    scratch[get_local_id(0)] = sum_of_lanes(running.sum) + tail;
    sum_over_group(scratch, 1, GROUP, partials + offset + part, 1);
}
