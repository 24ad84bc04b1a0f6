// The derivative F of the position in a curved cell by that in its straight cell.
//
// Needs:   field.cl
// Layout:  corners[vertex][row][4], F at the cell's vertices; it is linear between them

typedef struct {
    real4 rows[3];
} Matrix;

INLINE Matrix deformation_at(global const real* corners, const real4 at) {
    global const real4* rows = (global const real4*)corners;
    Matrix f;
#pragma unroll
    for (int row = 0; row < 3; ++row)
        f.rows[row] = at.x * rows[row] + at.y * rows[3 + row] + at.z * rows[6 + row] + at.w * rows[9 + row];
    return f;
}

INLINE Matrix transposed(const Matrix m) {
    const Matrix t = {{(real4)(m.rows[0].x, m.rows[1].x, m.rows[2].x, 0),
                       (real4)(m.rows[0].y, m.rows[1].y, m.rows[2].y, 0),
                       (real4)(m.rows[0].z, m.rows[1].z, m.rows[2].z, 0)}};
    return t;
}

// det F times the inverse of F^T.
INLINE Matrix cofactors(const Matrix f) {
    Matrix c;
#pragma unroll
    for (int row = 0; row < 3; ++row)
        c.rows[row] = crossed(both(f.rows[(row + 1) % 3]), both(f.rows[(row + 2) % 3])).lo;
    return c;
}

INLINE real determinant(const Matrix f) {
    const real4 terms = f.rows[0] * cofactors(f).rows[0];
    return terms.x + terms.y + terms.z;
}

INLINE Field transpose_times(const Matrix m, const Field u) {
    return both(m.rows[0]) * each(u.s0, u.s4) + both(m.rows[1]) * each(u.s1, u.s5) + both(m.rows[2]) * each(u.s2, u.s6);
}

// The Cartesian components, from the covariant ones F^T u.
INLINE Field cartesian(const Matrix f, const Field covariant) {
    return transpose_times(transposed(cofactors(f)), covariant) * (1 / determinant(f));
}
