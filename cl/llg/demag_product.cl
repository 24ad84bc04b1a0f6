// The middle pass of the demagnetising convolution, in place: the transform along the last axis, the product with the
// tensor, and the inverse transform. The padded spectrum never reaches device memory.
//
// Needs:   fft.cl, half_spectrum.cl
// Defines: FILM (one plane: the last axis is storage axis 1, and the normal component couples to no other);
//          AXIS0, AXIS1, AXIS2 (which of x, y and z each storage axis is; the tensor is by storage axis);
//          TILE, SYSTEMS; TILE_PITCH (rows in a tile of `data`);
//          SLOTS and SLOT_PITCH (those of demag_columns.cl; in a film 1 and FILLED);
//          HOLD (a group takes components through its scratch memory one at a time, holding the others in registers)
// Layout:  data[tile][component][position][system][slot][TILE], or in a film [tile][component][system][position][TILE];
//          tensor[tile][(slot + 1) / 2][xx, yy, zz, xy, xz, yz][half-spectrum entry][TILE]; a film has no xz and yz
// Launch:  one group per GROUP_LINES lines, counted [tile][system][slot][TILE]
// Traffic: 6 FILLED complex values per line, and its share of the tensor

#define ENTRIES (FILM ? 4 : 6)
#define COUPLED (FILM ? 2 : 3)
#define PLANE_SIZE ((size_t)SYSTEMS * SLOT_PITCH * TILE)
#define COMPONENT_SIZE (FILM ? PLANE_SIZE : FILLED * PLANE_SIZE)

struct Signal {
    global Complex* component;
};

INLINE uint slot_of(const uint line) { return line / TILE % SLOTS; }
INLINE uint tile_of(const uint line) { return line / (TILE * SLOTS * SYSTEMS); }

INLINE global Complex* signal_at(const Signal* signal, const uint line, const uint position) {
    const size_t in_plane = (size_t)(line / (TILE * SLOTS) % SYSTEMS) * SLOT_PITCH + slot_of(line);
    return signal->component + (tile_of(line) * ((size_t)TILE_PITCH * TILE) + in_plane * TILE + line % TILE) +
           position * (FILM ? TILE : PLANE_SIZE);
}
INLINE Complex load_signal(const Signal* signal, const uint line, const uint position) {
    if (!FILM) PREFETCH(signal_at(signal, line + 1, position));
    return *signal_at(signal, line, position);
}
INLINE void store_signal(const Signal* signal, const uint line, const uint position, const Complex value) {
    *signal_at(signal, line, position) = value;
}

// v[component][q] <- N v, for the coupled components or else for a film's normal one alone.
INLINE void multiply(Complex v[][LAST], global const vreal* tensor, const Task task, const bool coupled) {
    const uint slot = slot_of(task.line);
    const size_t pitch = HALF_SPECTRUM * TILE, row = (size_t)tile_of(task.line) * (SLOTS / 2 + 1) + (slot + 1) / 2;
    const real slot_sign = slot % 2 == 0 ? 1 : -1;
#pragma unroll
    for (int q = 0; q < LAST; ++q) {
        const Entry at = half_spectrum_entry(task.index, q);
        global const vreal* n = tensor + (row * ENTRIES * pitch + task.line % TILE) + at.index * TILE;
        const real sign = at.mirrored ? -1 : 1;
#define TIMES(entry, component) ((Complex)(entry, entry) * component)
        const Complex x = v[0][q];
        if (!coupled) {
            v[0][q] = TIMES(n[2 * pitch], x);
        } else if (FILM) {
            const Complex y = v[1][q];
            const vreal xy = sign * n[3 * pitch];
            v[0][q] = TIMES(n[0], x) + TIMES(xy, y);
            v[1][q] = TIMES(xy, x) + TIMES(n[pitch], y);
        } else {
            const Complex y = v[1][q], z = v[COUPLED - 1][q];
            const vreal xy = slot_sign * n[3 * pitch], xz = sign * n[4 * pitch], yz = sign * slot_sign * n[5 * pitch];
            v[0][q] = TIMES(n[0], x) + TIMES(xy, y) + TIMES(xz, z);
            v[1][q] = TIMES(xy, x) + TIMES(n[pitch], y) + TIMES(yz, z);
            v[COUPLED - 1][q] = TIMES(xz, x) + TIMES(yz, y) + TIMES(n[2 * pitch], z);
        }
    }
}

// Runs `statement` with `signal` on each component c of the coupled ones, or on a film's normal one.
#define FOR_COMPONENTS(statement)                                                                          \
    for (int c = 0; c < COUPLED; ++c) {                                                                    \
        if (c > 0 && !coupled) continue;                                                                   \
        signal->component = data + (!coupled || c == 2 ? AXIS2 : c == 1 ? AXIS1 : AXIS0) * COMPONENT_SIZE; \
        statement;                                                                                         \
    }

#if HOLD
#define FOR_TASKS(statement)                                                  \
    _Pragma("unroll") for (uint round = 0; round < ROUNDS(BLOCKS); ++round) { \
        const Task task = task_of(transform, BLOCKS, round);                  \
        if (task.exists) statement;                                           \
    }

INLINE void convolve(const Transform* transform, Signal* signal, const Scratch scratch, global Complex* data,
                     global const vreal* tensor, const bool coupled) {
    Complex v[ROUNDS(BLOCKS)][COUPLED][LAST];
#pragma unroll
    FOR_COMPONENTS({
        if (c > 0 || !coupled) share_scratch();
        start_forward(transform, scratch);
        FOR_TASKS(finish_forward(transform, scratch, task, v[round][c]));
    });
    FOR_TASKS(multiply(v[round], tensor, task, coupled));
#pragma unroll
    FOR_COMPONENTS({
        if (c > 0) share_scratch();
        FOR_TASKS(start_inverse(transform, scratch, task, v[round][c]));
        finish_inverse(transform, scratch);
    });
}
#else
INLINE void convolve(const Transform* transform, Signal* signal, const Scratch scratch, global Complex* data,
                     global const vreal* tensor, const bool coupled) {
    if (!coupled) share_scratch();
#pragma unroll 1
    FOR_COMPONENTS(start_forward(transform, scratch + c * SCRATCH_SIZE));
    for (uint round = 0; round < ROUNDS(BLOCKS); ++round) {
        const Task task = task_of(transform, BLOCKS, round);
        if (!task.exists) continue;
        Complex v[COUPLED][LAST];
#pragma unroll
        FOR_COMPONENTS(finish_forward(transform, scratch + c * SCRATCH_SIZE, task, v[c]));
        multiply(v, tensor, task, coupled);
#pragma unroll
        FOR_COMPONENTS(start_inverse(transform, scratch + c * SCRATCH_SIZE, task, v[c]));
    }
#pragma unroll 1
    FOR_COMPONENTS(finish_inverse(transform, scratch + c * SCRATCH_SIZE));
}
#endif

kernel GROUP_SIZE(GROUP) void demag_product(global real* restrict data, global const real* restrict tensor,
                                            global const real* restrict twiddles, global real* spare,
                                            const uint first_tile, const uint end_line, const uint first_line) {
    DECLARE_SCRATCH(scratch, HOLD ? 1 : COUPLED);
    global const vreal* entries =
        (global const vreal*)tensor + (size_t)first_tile * (SLOTS / 2 + 1) * ENTRIES * HALF_SPECTRUM * TILE;
    Signal signal = {0};
    const Transform transform = transform_of(&signal, twiddles, first_line, end_line, 0);
    convolve(&transform, &signal, scratch, (global Complex*)data, entries, true);
    if (FILM) convolve(&transform, &signal, scratch, (global Complex*)data, entries, false);
}
