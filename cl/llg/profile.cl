// The first level of the weighted sums of m over each cross-section of one storage axis.
//
// Needs:   lanes.cl (LANES = 1), sums.cl, grid.cl
// Defines: AXIS, GROUP, PARTS; WEIGHTED (by `saturation`, which is [plane][row][column])
// Layout:  partials[offset + ((system POSITIONS + position) 3 + component) PARTS + part]
// Launch:  one group per system, position and part
// Traffic: 3 reads per cell

#define POSITIONS (AXIS == 0 ? N0 : AXIS == 1 ? N1 : PLANES)
// The cross-section, its faster axis first.
#define INNER (AXIS == 0 ? N1 : N0)
#define OUTER (AXIS == 2 ? N1 : PLANES)

kernel GROUP_SIZE(GROUP) void llg_profile(global real* restrict partials, const ulong offset,
                                          global const real* restrict m_x, global const real* restrict m_second,
                                          global const real* restrict m_third, global const real* restrict saturation) {
    UNPACK_COMPONENTS(const real, m);
    local real scratch[3 * GROUP];
    // Consecutive groups take neighbouring positions, which share cache lines along axis 0.
    const size_t group = get_group_id(0);
    const int position = group % POSITIONS, part = group / POSITIONS % PARTS, system = group / POSITIONS / PARTS;
    const index_t cells = (index_t)INNER * OUTER, chunk = CEIL_DIV(cells, PARTS);
    RunningSum x = {0, 0}, y = {0, 0}, z = {0, 0};
    for (index_t n = part * chunk + get_local_id(0); n < min(cells, (part + 1) * chunk); n += GROUP) {
        const int inner = n % INNER, outer = n / INNER;
        const int i = AXIS == 0 ? position : inner, k = AXIS == 2 ? position : outer;
        const int j = AXIS == 0 ? inner : AXIS == 1 ? position : outer;
        const real weight =
            WEIGHTED ? saturation[((index_t)k * N1 + j) * N0 + i]
                     : axis_weight(inner, INNER) * (AXIS == 2 ? axis_weight(j, N1) : axis_weight(FIRST_PLANE + k, N2));
        const index_t index = owned_plane_offset(k, system) + (index_t)j * N0 + i;
        accumulate(&x, weight * m_x[index]);
        accumulate(&y, weight * m_y[index]);
        accumulate(&z, weight * m_z[index]);
    }
    scratch[get_local_id(0)] = x.sum;
    scratch[GROUP + get_local_id(0)] = y.sum;
    scratch[2 * GROUP + get_local_id(0)] = z.sum;
    sum_over_group(scratch, 3, GROUP, partials + offset + ((size_t)system * POSITIONS + position) * 3 * PARTS + part,
                   PARTS);
}
