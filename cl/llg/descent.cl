// The update of one iteration of the minimiser: Nesterov's accelerated descent on the unit sphere, with each cell's
// step scaled by its own stiffness.
//
// Needs:   sweep.cl, descent_record.cl
// Layout:  `first_slopes` holds the velocity, and `later_slopes` the record; `stage.own` is the largest Ms, or 0
//          without demag

enum { DESCEND, NUDGE };

INLINE global const DescentRecord* record_of(const Work* work) {
    return (global const DescentRecord*)work->later_slopes;
}
INLINE bool is_idle(const Work* work) { return record_of(work)->stop != RUNNING; }
INLINE bool is_measured(const Work* work) { return true; }

// About 0.01 rad, in a direction that changes across the grid so that no mirror or rotation keeps it.
INLINE Vec3 nudge(const Place* at) {
    const vreal u = (lane_numbers() + (real)at->i + REAL_C(0.5)) / N0, v = (at->j + REAL_C(0.5)) / N1,
                w = (at->k + REAL_C(0.5)) / N2;
    return times(REAL_C(0.005), (Vec3){u + 2 * v * w - REAL_C(0.4), 1 + v - w * u, 2 * u * v + w + u * u});
}

// The measures are the squares of the torque, of the unrest (1 at the edge of what rounding explains) and of the way
// gone uphill; and the fall of the energy.
INLINE Measures update(const Work* work, const Place* at, const Terms* terms) {
    const real momentum = record_of(work)->momentum, demag = work->orders->stage.own, largest_turn = REAL_C(0.05);
    const vreal stiffness = terms->stiffness + demag, gain = stiffness > 0 ? 1 / stiffness : (vreal)0;
    const Vec3 m = terms->m, torque = cross3(m, terms->total), downhill = times(gain, cross3(torque, m));
    const Vec3 before = load(work->first_slopes, at);
    // The velocity stays in the tangent plane.
    Vec3 velocity = plus_times(downhill, momentum, plus_times(before, -dot3(before, m), m));
    const vreal speed2 = dot3(velocity, velocity), slope2 = dot3(downhill, downhill), progress = dot3(downhill, before);
    velocity = times(speed2 > largest_turn * largest_turn ? largest_turn * rsqrt(speed2) : (vreal)1, velocity);
    const bool nudging = work->orders->choice == NUDGE;
    store(work->first_slopes, at, nudging ? ZERO3 : velocity);
    store(work->out, at, unit_or_empty(terms, plus(m, nudging ? nudge(at) : plus_times(downhill, momentum, velocity))));

    // Rounding m leaves a slope of about epsilon, and the transforms a few epsilon of the demagnetising field.
    const vreal floor = REAL_EPSILON * (2 + 6 * demag * gain);
    const vreal unrest2 = larger(slope2 / (floor * floor), speed2 / (RESTING_SPEED * RESTING_SPEED));
    const vreal climb2 = progress < 0 && slope2 > floor * floor ? progress * (progress / slope2) : (vreal)0;
    // Rounding also pulls back on every move a little, which must not count as going uphill.
    const vreal fall =
        parameter(at, SATURATION) * stiffness * (progress + terms->present * (REAL_EPSILON * REAL_EPSILON));
    return (Measures){{dot3(torque, torque), unrest2, climb2}, fall};
}
