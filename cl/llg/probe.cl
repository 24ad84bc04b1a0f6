// The update that only writes out the field of the term `choice`, or the slope if `choice` is FIELDS.
//
// Needs: sweep.cl

INLINE bool is_idle(const Work* work) { return false; }
INLINE bool is_measured(const Work* work) { return false; }

INLINE Measures update(const Work* work, const Place* at, const Terms* terms) {
    Vec3 chosen = work->orders->choice == FIELDS ? slope_of(terms, at, work->conditions) : ZERO3;
#pragma unroll
    for (int term = 0; term < FIELDS; ++term) {
        if (IS_ACTIVE(term) && work->orders->choice == term) chosen = terms->field[term];
    }
    store(work->out, at, times(terms->present, chosen));
    return (Measures){ZERO3, 0};
}
