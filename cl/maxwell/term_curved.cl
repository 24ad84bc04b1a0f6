// In covariant components a curved cell is its straight cell filled with the material det F (F^T F)^-1. The stage has
// done the straight cell; this multiplies its change by the projection of the material's inverse, a symmetric
// positive matrix, so the scheme stays stable (the weight-adjusted inverse of Chan, Hewett and Warburton, 2017).
//
// Needs:   field.cl, dense.cl, deformation.cl, pointwise.cl
// Layout:  corners[slot]; points[point][vertex], of a quadrature rule
// Traffic: 3 values per unknown

INLINE Field bent(const Matrix f, const Field change) {
    return transpose_times(f, transpose_times(transposed(f), change)) * (1 / determinant(f)) - change;
}

kernel GROUP_SIZE(GROUP) void maxwell_curved(global real* restrict out, global const real* restrict base,
                                             global const uint* restrict cells, global const real* restrict matrices,
                                             global const real* restrict corners, global const real* restrict points) {
    CORRECT_AT_POINTS(bent(deformation_at(corners + 48 * slot, vload4(point, points)), change))
}
