// The update of one Runge-Kutta stage: the slope at this stage's state, and from it the next stage's state.
//
// Needs:   heun.cl, runge_kutta.cl, sweep.cl
// Defines: HEUN (the two stages of heun.cl, which store no slope); ADAPTIVE
// Layout:  slopes 0 to 2 lie in `first_slopes`, and 3 and 4 in `later_slopes`

// Mirrored by llg::StageKind. A TRIAL state may be rejected, so it is no fault if that is not finite.
enum { INNER, FINAL, TRIAL, JUDGE, SLOPE_ONLY };

INLINE bool is_idle(const Work* work) { return false; }
INLINE bool is_measured(const Work* work) { return ADAPTIVE && work->orders->choice == JUDGE; }

INLINE global real* slope_array(const Work* work, const int slot) {
    return (slot < 3 ? work->first_slopes : work->later_slopes) + slot % 3 * (3 * ARRAY_SIZE);
}

INLINE void report_any_fault(const Work* work, const Place* at, const Vec3 m) {
    if (isfinite(sum_of_lanes(m.x))) return;
    real lanes[LANES];
    STORE_LANES(lanes, m.x);
    int i = at->i;
    while (isfinite(lanes[i - at->i])) ++i;
    report_fault(work->fault, work->step, ID_LOW(i, at->j, at->k), ID_HIGH(i, at->j, at->k, at->system));
}

INLINE Measures update(const Work* work, const Place* at, const Terms* terms) {
    const StageWeights* stage = &work->orders->stage;
    const int kind = work->orders->choice;
    const Vec3 slope = slope_of(terms, at, work->conditions), m = terms->m;
    Vec3 change = times(stage->own, slope);
    if (!HEUN) {
#pragma unroll
        for (int j = 0; j < STORED_SLOPES; ++j) {
            if (stage->weights[j] != 0)
                change = plus_times(change, stage->weights[j], load(slope_array(work, stage->slots[j]), at));
        }
        if (stage->slot >= 0) {
            global real* kept = slope_array(work, stage->slot);
            store(kept, at, !ADAPTIVE && stage->carry != 0 ? plus_times(slope, stage->carry, load(kept, at)) : slope);
        }
    }
    if (ADAPTIVE && kind == SLOPE_ONLY) return (Measures){ZERO3, 0};
    if (ADAPTIVE && kind == JUDGE) {
        const Vec3 first = load(slope_array(work, stage->slots[0]), at);
        const real gamma0 = work->conditions->gamma0;
        const vreal rate2 = gamma0 * gamma0 * larger(dot3(first, first), dot3(slope, slope));
        return (Measures){{dot3(change, change), rate2, 0}, dot3(change, change)};
    }

    Vec3 next;
    if (HEUN && kind == INNER) {
        next = (Vec3){heun_predict(m.x, change.x), heun_predict(m.y, change.y), heun_predict(m.z, change.z)};
    } else if (HEUN) {
        const Vec3 y = load(work->base, at);
        next = (Vec3){heun_correct(y.x, m.x, change.x), heun_correct(y.y, m.y, change.y),
                      heun_correct(y.z, m.z, change.z)};
    } else {
        next = plus(load(work->base, at), change);
    }
    if (kind != INNER) next = unit_or_empty(terms, next);
    if (!ADAPTIVE && kind == FINAL) report_any_fault(work, at, next);
    store(work->out, at, next);
    return (Measures){ZERO3, 0};
}
