// The stage takes a face's penalty with the metric of the straight face. Between cells any positive penalty will do,
// but on an open wall it sets the impedance. This adds what the true metric of a curved wall changes.
//
// Needs:   field.cl, deformation.cl; pointwise.cl follows, with the points of all four faces and `in` as its `base`
// Layout:  metrics[slot][point][row][4], the change of metric; the first two rows end in the penalties on E and h
// Traffic: 3 values per unknown, and the metrics

INLINE Field penalty(global const real* metric, const real for_e, const real for_h, const Field trace) {
    const Matrix change = {{vload4(0, metric), vload4(1, metric), vload4(2, metric)}};
    return each(-for_e * metric[3], -for_h * metric[7]) * transpose_times(change, trace);
}

#define KERNEL maxwell_walls
#define PARAMETERS , global const real *restrict metrics, const real for_e, const real for_h
#define INPUT(at) read_field(base + at)
#define CORRECTION(trace, slot, point) penalty(metrics + 12 * (slot * POINTS + point), for_e, for_h, trace)
