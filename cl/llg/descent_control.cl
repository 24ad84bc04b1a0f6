// Judges one iteration of the minimiser on the device, so that the host need not wait for it.
//
// Needs:   lanes.cl (LANES = 1), sums.cl, descent_record.cl
// Defines: GROUP
// Launch:  one group
// Traffic: 2 reads per part

INLINE uint reason_to_stop(const DescentRecord* r, const real power) {
    if (!isfinite(r->torque + power)) return NOT_FINITE;
    if (r->torque <= r->target) return MAX_TORQUE;
    if (r->best <= r->floor && r->torque <= r->floor && r->since_best >= 200 + r->best_iteration / 2)
        return ROUNDING_FLOOR;
    if (r->since_best >= 10000 + r->best_iteration / 2 && r->fall <= r->least_fall) return STALLED;
    return r->iterations >= r->max_iterations ? MAX_ITERATIONS : RUNNING;
}

kernel GROUP_SIZE(GROUP) void llg_descent_control(global real* record, global const real* restrict partials,
                                                  const uint parts) {
    local real scratch[2 * GROUP];
    const MaxAndSum measures = max_and_sum_of_parts(scratch, GROUP, partials, parts);
    if (get_local_id(0) != 0) return;
    DescentRecord r = *(global DescentRecord*)record;
    if (r.stop != RUNNING) return;
    r.torque = sqrt(measures.largest);
    r.fall += measures.sum;
    ++r.since_best;
    if (r.torque < REAL_C(0.9) * r.best) {
        r.best = r.torque;
        r.best_iteration = r.iterations;
        r.since_best = 0;
        r.fall = 0;
    }
    r.stop = reason_to_stop(&r, measures.sum);
    if (r.stop == RUNNING) ++r.iterations;
    // The momentum starts again whenever it leads uphill (O'Donoghue and Candes, 2015).
    r.since_restart = measures.sum < 0 ? 0 : r.since_restart + 1;
    r.momentum = (real)r.since_restart / (r.since_restart + 3);
    *(global DescentRecord*)record = r;
}
