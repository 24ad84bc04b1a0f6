// Adds sources on faces to a stage. An entry is one source on one face of one cell.
//
// Needs:   field.cl, dense.cl
// Defines: CELLS, GROUP, FACE_NODES
// Layout:  cells[slot], padded with NO_CELL; the entries of a face are starts[4 slot + face] up to the next start
//          entries[entry] = (its first strength, its waveform's first sample)
//          strengths[...] = (E, delay in samples, Z0 H, 0), at the points of the face
//          lifts[face][node][point of the face]
// Launch:  one group for each CELLS slots
// Traffic: 2 values per unknown, and the strengths

#define MAX_TIMES 5

// The times, counted in samples, whose weighted sum a stage takes; mirrored by maxwell::Forcing.
typedef struct {
    real weights[MAX_TIMES];
    real fractions[MAX_TIMES];
    int wholes[MAX_TIMES];
    int count;
} Forcing;

// Lagrange's polynomial through samples[-2] to samples[3], at x between 0 and 1.
INLINE real interpolated(global const real* samples, const real x) {
    const real a = (x + 2) * (x - 3), b = (x + 1) * (x - 2), c = x * (x - 1);
    return b * c * REAL_C(0.008333333333333333) * ((x + 2) * samples[3] - (x - 3) * samples[-2]) +
           a * c * REAL_C(0.041666666666666664) * ((x - 2) * samples[-1] - (x + 1) * samples[2]) +
           a * b * REAL_C(0.08333333333333333) * (x * samples[1] - (x - 1) * samples[0]);
}

INLINE real amplitude(global const real* samples, const Forcing* forcing, const real delay) {
    real sum = 0;
#pragma unroll
    for (int i = 0; i < MAX_TIMES; ++i) {
        if (i >= forcing->count) continue;
        const real time = forcing->fractions[i] - delay;
        const int whole = (int)time - (time < 0);
        sum += forcing->weights[i] * interpolated(samples + (forcing->wholes[i] + whole), time - whole);
    }
    return sum;
}

kernel GROUP_SIZE(GROUP) void maxwell_sources(global real* restrict out, global const uint* restrict cells,
                                              global const uint* restrict starts, global const uint* restrict entries,
                                              global const real* restrict strengths, global const real* restrict lifts,
                                              global const real* restrict waveforms, const Forcing forcing,
                                              const real for_e, const real for_h) {
    local Field fluxes[CELLS * 4 * FACE_NODES];
    const size_t first = get_group_id(0) * CELLS;
    global const Field* strength_of = (global const Field*)strengths;
    const Forcing times = forcing;

    FOR_TASKS(task, CELLS * 4 * FACE_NODES) {
        global const uint* range = starts + 4 * first + task / FACE_NODES;
        Field sum = 0;
        for (uint entry = range[0]; entry < range[1]; ++entry) {
            const Field strength = strength_of[entries[2 * entry] + task % FACE_NODES];
            sum += strength * amplitude(waveforms + entries[2 * entry + 1], &times, strength.s3);
        }
        fluxes[task] = sum;
    }
    SHARE(CLK_LOCAL_MEM_FENCE);

    FOR_TASKS(task, CELLS * BLOCKS(NODES)) {
        const uint own = task / BLOCKS(NODES), block = task % BLOCKS(NODES), cell = cells[first + own];
        if (cell == NO_CELL) continue;
        global const uint* range = starts + 4 * (first + own);
        Field sums[4] = {0, 0, 0, 0};
        for (uint face = 0; face < 4; ++face) {
            if (range[face] == range[face + 1]) continue;
            ADD_PRODUCT(sums, lifts, face * BLOCKS(NODES) + block, FACE_NODES,
                        fluxes[(4 * own + face) * FACE_NODES + column])
        }
        FOR_ROWS(node, block, NODES) sums[i] *= each(for_e, for_h);
        add_to_nodes(out, cell, block, sums);
    }
}
