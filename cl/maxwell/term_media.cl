// Conduction and poles, in cells that have POLES poles each. With currents divided by the permittivity,
//     dE/dt = R - sigma E - sum j,    dj/dt = strength E - damping j - resonance p,    dp/dt = resonance j.
//
// Needs:   field.cl
// Defines: POLES, MIDPOINT (leapfrog)
// Layout:  media[slot] = (sigma, the poles' own conductivity, then strength, resonance and damping of each pole)
//          memory[slot][node][pole] = (j, p)
// Launch:  one work-item per node (Kernel::for_each)
// Traffic: 4 values per unknown, and 3 for each pole

// Beyond this sigma dt, a Runge-Kutta stage takes the decay exactly, at second order in time.
#define STIFF REAL_C(0.1)

#define STRENGTH(pole) medium[2 + 3 * (pole)]
#define RESONANCE(pole) medium[3 + 3 * (pole)]
#define DAMPING(pole) medium[4 + 3 * (pole)]

kernel void maxwell_media(global real* restrict out, global const real* restrict base, global const real* restrict in,
                          global const uint* restrict cells, global const real* restrict media,
                          global const real* restrict before, global real* restrict after, const real weight,
                          const real dt, const uint first_stage, const ulong first, const ulong count) {
    const size_t index = first + get_global_id(0), slot = index / NODES;
    if (index >= count) return;
    const size_t at = (size_t)cells[slot] * CELL_VALUES + 6 * (index % NODES);
    global const real* medium = media + slot * (2 + 3 * POLES);
    before += 6 * POLES * index;
    after += 6 * POLES * index;
    const real4 start = load_field(base + at).lo, moved = load_field(out + at).lo;
    Field now[POLES + 1];
#if MIDPOINT
    // The implicit midpoint rule. Each pole's j is linear in E, so E comes first.
    const real h = weight / 2;
    real4 known = (start + moved) / 2;
    real factor = 1 + h * (medium[0] + medium[1]), slope[POLES + 1];
    for (int pole = 0; pole < POLES; ++pole) {
        now[pole] = load_field(before + 6 * pole);
        const real share = 1 / (1 + h * (DAMPING(pole) + h * RESONANCE(pole) * RESONANCE(pole)));
        now[pole].lo = share * (now[pole].lo - h * RESONANCE(pole) * now[pole].hi);
        slope[pole] = share * h * STRENGTH(pole);
        known -= h * now[pole].lo;
        factor += h * slope[pole];
    }
    const real4 e = known / factor, result = 2 * e - start;
    for (int pole = 0; pole < POLES; ++pole) {
        now[pole].lo += slope[pole] * e;
        now[pole].hi += h * RESONANCE(pole) * now[pole].lo;
    }
#else
    const real4 e = load_field(in + at).lo;
    real4 current = medium[1] * e;
    for (int pole = 0; pole < POLES; ++pole) {
        now[pole] = first_stage ? load_field(before + 6 * pole) : load_field(after + 6 * pole);
        current += now[pole].lo;
    }
    const real decay = weight * medium[0];
    real4 result = moved - weight * current - decay * e;
    if (dt * medium[0] > STIFF) result = start + expm1(-decay) * (start - (moved - start - weight * current) / decay);
#endif
    for (int pole = 0; pole < POLES; ++pole) {
        const real4 push = STRENGTH(pole) * e - DAMPING(pole) * now[pole].lo - RESONANCE(pole) * now[pole].hi;
        store_field(after + 6 * pole,
                    load_field(before + 6 * pole) + weight * (Field)(push, RESONANCE(pole) * now[pole].lo));
    }
    vstore3(result.xyz, 0, out + at);
}
