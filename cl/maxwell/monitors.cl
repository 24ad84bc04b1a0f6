// Readings and running Fourier transforms of the fields, which are [cell][node][E, Z0 H].
//
// Needs:   lanes.cl (LANES = 1), sums.cl
// Defines: PARTS (work-items that share a row), HISTORY (samples that are transformed together)
// Layout:  a trace is one node of one face: `places` has its offset in the fields, and `frames` has for each face
//          two unit tangents, whose cross product is the surface's normal, and a weight
// Launch:  Kernel::for_each

#define FRAME 7

INLINE real along(global const real* field, global const real* tangent) {
    return field[0] * tangent[0] + field[1] * tangent[1] + field[2] * tangent[2];
}

// A trace's share of the integral of (E x Z0 H) . n over its face. In a curved cell the same formula holds for
// F^T E and F^T Z0 H on the straight face.
INLINE real flux_share(global const real* fields, global const ulong* places, global const real* frames,
                       global const real* mass, const uint nodes, const ulong trace) {
    const ulong face = trace / nodes, node = trace % nodes;
    global const real* frame = frames + FRAME * face;
    real first = 0, second = 0;
    for (uint other = 0; other < nodes; ++other) {
        global const real* h = fields + places[face * nodes + other] + 3;
        first += mass[node * nodes + other] * along(h, frame);
        second += mass[node * nodes + other] * along(h, frame + 3);
    }
    global const real* e = fields + places[trace];
    return frame[6] * (along(e, frame) * second - along(e, frame + 3) * first);
}

// Row r sums the terms from starts[r] up to starts[r + 1]. The first `linear` terms are weighted values of the fields,
// and the rest are shares of a flux. PARTS work-items per row.
kernel void read_monitors(global real* restrict partials, const ulong offset, global const real* restrict fields,
                          global const ulong* restrict starts, global const ulong* restrict sources,
                          global const real* restrict weights, const ulong linear, global const ulong* restrict places,
                          global const real* restrict frames, global const real* restrict mass, const uint nodes,
                          const ulong first, const ulong count) {
    const ulong item = first + get_global_id(0), row = item / PARTS;
    if (item >= count) return;
    real sum = 0;
    for (ulong term = starts[row] + item % PARTS; term < starts[row + 1]; term += PARTS) {
        sum += term < linear ? weights[term] * fields[sources[term]]
                             : flux_share(fields, places, frames, mass, nodes, term - linear);
    }
    partials[offset + item] = sum;
}

// Keeps the tangential fields in history[slot][trace][4], and weight exp(i w t) in phases[frequency][slot][2].
// `time` has 32 bits after the point and `rates` 64, so their product gives the phase in turns without any double.
// One work-item per trace or frequency, whichever are more.
kernel void keep_traces(global real* restrict history, global real* restrict phases, const uint slot,
                        global const real* restrict fields, global const ulong* restrict places,
                        global const real* restrict frames, const uint nodes, const ulong traces,
                        global const ulong* restrict rates, const ulong frequencies, const ulong time,
                        const real weight, const ulong first, const ulong count) {
    const ulong item = first + get_global_id(0);
    if (item < frequencies) {
        const real half_turns = (real)as_int((uint)mul_hi(rates[item], time)) * REAL_C(0x1p-31);
        phases[2 * (item * HISTORY + slot)] = weight * cospi(half_turns);
        phases[2 * (item * HISTORY + slot) + 1] = weight * sinpi(half_turns);
    }
    if (item >= traces) return;
    global const real* frame = frames + FRAME * (item / nodes);
    for (int part = 0; part < 4; ++part)
        history[4 * (slot * traces + item) + part] = along(fields + places[item] + part / 2 * 3, frame + part % 2 * 3);
}

// Adds a full history to sums[frequency][real, imaginary][sum, lost][value]. One work-item per value.
kernel void transform_traces(global real* restrict sums, global const real* restrict history,
                             global const real* restrict phases, const ulong frequencies, const ulong first,
                             const ulong count) {
    const ulong value = first + get_global_id(0);
    if (value >= count) return;
    real samples[HISTORY];
#pragma unroll
    for (int slot = 0; slot < HISTORY; ++slot) samples[slot] = history[slot * count + value];
    for (ulong row = 0; row < 2 * frequencies; ++row) {
        global const real* factors = phases + row / 2 * 2 * HISTORY + row % 2;
        real term = 0;
#pragma unroll
        for (int slot = 0; slot < HISTORY; ++slot) term += factors[2 * slot] * samples[slot];
        global real* kept = sums + 2 * row * count + value;
        RunningSum running = {kept[0], kept[count]};
        accumulate(&running, term);
        kept[0] = running.sum;
        kept[count] = running.lost;
    }
}
