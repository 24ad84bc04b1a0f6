// Judges one iteration of the minimiser on the device, so that the host need not wait for it.
//
// Needs:   lanes.cl (LANES = 1), sums.cl, descent_record.cl
// Defines: GROUP
// Launch:  one group
// Traffic: 4 reads per part

INLINE uint reason_to_stop(const DescentRecord* r, const real target, const real unrest, const real fall) {
    if (!isfinite(r->torque + fall)) return NOT_FINITE;
    if (r->torque <= target) return MAX_TORQUE;
    if (r->at_rest >= 400 + r->last_move / 4) return ROUNDING_FLOOR;
    if (r->since_progress < 10000 + r->iterations / 2) return RUNNING;
    // Rounding can also keep a nearly free texture creeping for ever.
    return unrest <= 4 ? ROUNDING_FLOOR : STALLED;
}

kernel GROUP_SIZE(GROUP) void llg_descent_control(global real* record, global const real* restrict partials,
                                                  const uint parts, const real target) {
    local Gauges scratch[GROUP];
    const Gauges measures = merged_parts(scratch, GROUP, partials, parts);
    if (get_local_id(0) != 0) return;
    DescentRecord r = *(global DescentRecord*)record;
    if (r.stop != RUNNING) return;
    const real unrest = sqrt(measures.y);
    r.torque = sqrt(measures.x);
    r.at_rest = unrest > 1 ? 0 : r.at_rest + 1;
    if (unrest > 1) r.last_move = r.iterations;
    // Progress is a lower torque, or a way gone, as when a wall slides under a steady force.
    r.travel += unrest * RESTING_SPEED;
    ++r.since_progress;
    if (r.torque < REAL_C(0.9) * r.best || r.travel > 1) {
        r.best = r.torque;
        r.travel = 0;
        r.since_progress = 0;
    }
    r.stop = reason_to_stop(&r, target, unrest, measures.w);
    if (r.stop == RUNNING) ++r.iterations;
    // The momentum starts again when the energy rises (O'Donoghue and Candes, 2015). It also does when some cell has
    // gone a little way uphill, or one wall could coast over its barrier while another's fall hides that.
    r.climb += sqrt(measures.z);
    const bool restart = measures.w < 0 || r.climb > REAL_C(0.02);
    if (restart) r.climb = 0;
    r.since_restart = restart ? 0 : r.since_restart + 1;
    r.momentum = (real)r.since_restart / (r.since_restart + 3);
    *(global DescentRecord*)record = r;
}
