// A uniaxial perfectly matched layer, as a filter on the rate R of each component. With p = shift - i w, that of x is
//     R (p / (p + s_y)) ((p + s_x) / (p + s_z)),
// and each factor has one memory field. Since it acts on the rate, it matches lossy media too.
// The points are those of a quadrature rule, which keeps the filter symmetric: at interpolation points it is unstable.
//
// Needs:   field.cl, deformation.cl; pointwise.cl follows
// Defines: MIDPOINT (leapfrog), CURVED (some cell of the layers is)
// Layout:  rates[slot][point] = (s_x, s_y, s_z, shift); memory[slot][factor][point][component]
// Traffic: 3 values per unknown, 6 for each component at a point, and the rates

#define FACTOR_VALUES (6 * POINTS)

// Advances dm/dt = R - decay m, where `change` is weight R, and returns the weight times the m that drove the stage.
INLINE Field remembered(global const real* before, global real* after, const bool first_stage, const Field weight,
                        const Field decay, const Field change) {
    const Field start = load_field(before);
    const Field now = MIDPOINT ? (2 * start + change) / (2 + weight * decay) : first_stage ? start : load_field(after);
    store_field(after, start + (change - weight * decay * now));
    return weight * now;
}

INLINE Field absorbed(global const real* before, global real* after, const bool first_stage, const Field weight,
                      const real4 rates, const Field change) {
    const Field own = both(rates), next = next_axis(own), last = last_axis(own);
    const Field lost = next * remembered(before, after, first_stage, weight, next + rates.w, change);
    return (own - last) * remembered(before + FACTOR_VALUES, after + FACTOR_VALUES, first_stage, weight, last + rates.w,
                                     change - lost) -
           lost;
}

#define KERNEL maxwell_layers
#define PARAMETERS                                                                                        \
    , global const real *restrict rates, global const real *restrict before, global real *restrict after, \
        const real for_e, const real for_h, const uint first_stage
#define ABSORBED(change, slot, point)                                                                                  \
    absorbed(before + 2 * FACTOR_VALUES * slot + 6 * point, after + 2 * FACTOR_VALUES * slot + 6 * point, first_stage, \
             each(for_e, for_h), ((global const real4*)rates)[slot * POINTS + point], change)
#if CURVED
#define CORRECTION(change, slot, point) \
    transpose_times(DEFORMATION(slot, point), ABSORBED(cartesian(DEFORMATION(slot, point), change), slot, point))
#else
#define CORRECTION ABSORBED
#endif
