// The first level of the sum of the solid angles that m spans in each plane of x and y (Berg and Luescher, 1981).
//
// Needs:   lanes.cl (LANES = 1), sums.cl, grid.cl, vectors.cl
// Defines: GROUP, PARTS; X_AXIS, Y_AXIS (the storage axes that x and y are), X_PERIODIC, Y_PERIODIC
// Layout:  partials[offset + system PARTS + part]
// Launch:  one group per system and part
// Traffic: 3 reads per cell

// Zero if a corner is empty.
INLINE real solid_angle(const Vec3 a, const Vec3 b, const Vec3 c) {
    const real volume = dot3(a, cross3(b, c));
    return volume == 0 ? 0 : 2 * atan2(volume, 1 + dot3(a, b) + dot3(b, c) + dot3(c, a));
}

// From a cell to the next along a storage axis, wrapping round at the end.
INLINE long step_along(const int axis, const int position, bool* is_last) {
    const int n = axis == 0 ? N0 : axis == 1 ? N1 : N2;
    *is_last = position == n - 1;
    return (*is_last ? 1 - n : 1) * (axis == 0 ? 1 : axis == 1 ? (long)N0 : (long)N0 * N1 * SYSTEMS);
}

kernel GROUP_SIZE(GROUP) void llg_charge(global real* restrict partials, const ulong offset,
                                         global const real* restrict m_x, global const real* restrict m_second,
                                         global const real* restrict m_third) {
    UNPACK_COMPONENTS(const real, m);
    local real scratch[GROUP];
    const int part = get_group_id(0) % PARTS, system = get_group_id(0) / PARTS;
    const index_t cells = (index_t)N0 * N1 * N2, chunk = CEIL_DIV(cells, PARTS);
    RunningSum sum = {0, 0};
    for (index_t n = part * chunk + get_local_id(0); n < min(cells, (part + 1) * chunk); n += GROUP) {
        const int position[3] = {n % N0, n / N0 % N1, n / N0 / N1};
        bool last_x, last_y;
        const long x = step_along(X_AXIS, position[X_AXIS], &last_x), y = step_along(Y_AXIS, position[Y_AXIS], &last_y);
        if ((last_x && !X_PERIODIC) || (last_y && !Y_PERIODIC)) continue;
        const long here = owned_plane_offset(position[2], system) + (index_t)position[1] * N0 + position[0];
#define CORNER(shift)                                                 \
    {                                                                 \
        m_x[here + (shift)], m_y[here + (shift)], m_z[here + (shift)] \
    }
        const Vec3 a = CORNER(0), b = CORNER(x), c = CORNER(x + y), d = CORNER(y);
        accumulate(&sum, solid_angle(a, b, c) + solid_angle(a, c, d));
    }
    scratch[get_local_id(0)] = sum.sum;
    sum_over_group(scratch, 1, GROUP, partials + offset + get_group_id(0), 1);
}
