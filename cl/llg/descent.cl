// The update of one iteration of the minimiser: Nesterov's accelerated descent on the unit sphere.
//
// Needs:   sweep.cl, descent_record.cl
// Layout:  `first_slopes` holds the velocity, and `later_slopes` the record. `stage.own` is the angle per unit of
// field,
//          or with NUDGE the angle of the nudge.

enum { DESCEND, NUDGE };

INLINE global const DescentRecord* record_of(const Work* work) {
    return (global const DescentRecord*)work->later_slopes;
}
INLINE bool wants_noise(const Work* work) { return work->orders->choice == NUDGE; }
INLINE bool is_idle(const Work* work) { return record_of(work)->stop != RUNNING; }
INLINE bool is_measured(const Work* work) { return true; }

INLINE Measures update(const Work* work, const Place* at, const Terms* terms, const Vec3 normals) {
    const real gain = work->orders->stage.own, momentum = record_of(work)->momentum, largest_turn = REAL_C(0.05);
    const Vec3 m = terms->m, torque = cross3(m, terms->total), downhill = cross3(torque, m);
    const Vec3 before = load(work->first_slopes, at);
    // The velocity is kept in the tangent plane, and slow enough not to fly over a barrier.
    Vec3 velocity = plus_times(times(momentum, plus_times(before, -dot3(before, m), m)), gain, downhill);
    const vreal speed2 = dot3(velocity, velocity);
    velocity = times(speed2 > largest_turn * largest_turn ? largest_turn * rsqrt(speed2) : (vreal)1, velocity);
    Vec3 move = plus_times(times(gain, downhill), momentum, velocity);
    if (wants_noise(work)) {
        // A tilt that no mirror of the grid keeps, and noise for the modes that a uniform tilt leaves alone.
        move = times(gain, plus_times((Vec3){REAL_C(0.36), REAL_C(0.48), REAL_C(0.8)}, REAL_C(0.3), normals));
        velocity = ZERO3;
    }
    store(work->first_slopes, at, velocity);
    store(work->out, at, unit_or_empty(terms, plus(m, move)));
    return (Measures){dot3(torque, torque), parameter(at, SATURATION) * dot3(downhill, before)};
}
