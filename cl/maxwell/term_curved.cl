// In covariant components a curved cell is its straight cell filled with the material det F (F^T F)^-1. The stage has
// done the straight cell; this multiplies its change by the projection of the material's inverse, a symmetric
// positive matrix, so the scheme stays stable (the weight-adjusted inverse of Chan, Hewett and Warburton, 2017).
//
// Needs:   field.cl, deformation.cl; pointwise.cl follows
// Traffic: 3 values per unknown

INLINE Field bent(const Matrix f, const Field change) {
    return transpose_times(f, transpose_times(transposed(f), change)) * (1 / determinant(f)) - change;
}

#define KERNEL maxwell_curved
#define PARAMETERS
#define CORRECTION(change, slot, point) bent(DEFORMATION(slot, point), change)
