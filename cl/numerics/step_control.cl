// Adaptive steps for a scheme with an error estimate of fourth order, chosen on the device so that it can start on the
// next step before the host knows its length.
//
// Needs:   lanes.cl (LANES = 1), sums.cl
// Defines: GROUP
// Layout:  `record` is numerics::StepRecord

enum { PROPOSAL, LAST_ERROR, STEP, PIECES, REJECTED };

// One group. With `parts` > 0, judges a step: x and w are its squared error, and y the squared rate of change, of a
// state of order 1. In any case it plans the next step.
kernel GROUP_SIZE(GROUP) void control_step(global real* record, global const real* restrict partials, const uint parts,
                                           const real tolerance, const real longest, const real remaining) {
    local Gauges scratch[GROUP];
    const Gauges squares = merged_parts(scratch, GROUP, partials, parts);
    if (get_local_id(0) != 0) return;
    if (parts > 0) {
        // A small oscillation must be as accurate, relative to its size, as a large one. The motion is not taken over
        // less than a share of the longest step, or no step could cross a jump.
        const real motion = sqrt(squares.y) * fmax(record[STEP], REAL_C(0.01) * longest);
        const real allowed = fmin(tolerance, fmax(tolerance * fmax(30 * motion, REAL_C(1e-4)), REAL_EPSILON));
        // A proportional-integral controller (Hairer and Wanner, Solving ODEs II, section IV.2).
        const real error = isfinite(squares.w) ? fmax(sqrt(squares.x) / allowed, REAL_C(1e-6)) : REAL_C(1e6);
        const bool rejected = error > 1;
        const real exponent = REAL_C(-0.17) * log(error) + (rejected ? 0 : REAL_C(0.04) * log(record[LAST_ERROR]));
        const real factor =
            clamp(REAL_C(0.9) * exp(exponent), REAL_C(0.2), record[REJECTED] != 0 ? REAL_C(1.0) : REAL_C(5.0));
        record[PROPOSAL] = fmin(record[STEP] * factor, longest);
        if (!rejected) record[LAST_ERROR] = fmax(error, REAL_C(1e-4));
        record[REJECTED] = rejected;
    }
    // The way to a time that must be met is cut into equal pieces, so that no short step is left over.
    const real pieces = remaining > 64 * record[PROPOSAL] ? 0 : fmax(ceil(remaining / record[PROPOSAL]), REAL_C(1.0));
    record[PIECES] = pieces;
    record[STEP] = pieces == 0 ? record[PROPOSAL] : remaining / pieces;
}

// The state of the planned step's second stage. One work-item per value (Kernel::for_each), which moves 3 values.
kernel void begin_step(global real* restrict stage, global const real* restrict y, global const real* restrict slopes,
                       global const real* restrict record, const ulong offset, const real weight, const ulong first,
                       const ulong count) {
    const size_t i = first + get_global_id(0);
    if (i < count) stage[i] = y[i] + weight * record[STEP] * slopes[offset + i];
}
