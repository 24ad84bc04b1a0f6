// The stages of a Fourier transform that one group makes of a few lines, for kernels that fuse their own work into it.
//
// The forward transform is by decimation in frequency, and the inverse retraces it; neither scales. The first stage
// reads the signal through `load_signal`, the stages between work in place in scratch memory, and the last leaves LAST
// frequencies of one block in registers: value q of block b is frequency q LENGTH / LAST plus b with its digits
// reversed. A convolution needs no other order, so there is no sorting pass.
//
// Of a real signal, the first stage keeps outputs 0 to RADIX0 / 2, since the others are their conjugates. That leaves
// the first BLOCKS of all blocks. The real part of the inverse is the signal, if each block whose conjugate was dropped
// has been doubled.
//
// Needs:   lanes.cl, butterflies.cl
// Defines: RADIX0 .. RADIX6 (1 where unused) and LAST, whose product is the length; GROUP;
//          SIDE (lines that neighbouring work-items take), STACK (sets of those in a group);
//          GLOBAL_SCRATCH (local memory is too small); FILLED (the signal is zero from here on, and is not stored);
//          REAL_SIGNAL; STAGES; PARTS (groups that share lines and global scratch; if several, a launch is one stage)

#define LENGTH (RADIX0 * RADIX1 * RADIX2 * RADIX3 * RADIX4 * RADIX5 * RADIX6 * LAST)
#define KEPT_OUTPUTS (REAL_SIGNAL ? RADIX0 / 2 + 1 : RADIX0)
#define BLOCKS (KEPT_OUTPUTS * SPAN0 / LAST)
#define GROUP_LINES (SIDE * STACK)
#define TEAM ((uint)get_group_id(0) / PARTS)

// The distance between the values of one butterfly, by stage.
#define SPAN0 (LENGTH / RADIX0)
#define SPAN1 (SPAN0 / RADIX1)
#define SPAN2 (SPAN1 / RADIX2)
#define SPAN3 (SPAN2 / RADIX3)
#define SPAN4 (SPAN3 / RADIX4)
#define SPAN5 (SPAN4 / RADIX5)
#define SPAN6 (SPAN5 / RADIX6)

// An odd pitch spreads the last stage over the banks of local memory, or the sets of a cache.
#define BLOCK_PITCH (LAST | 1)
#define SCRATCH_SIZE (BLOCKS == 1 ? 1 : BLOCKS * BLOCK_PITCH * GROUP_LINES)

// DECLARE_SCRATCH makes room for `copies` transforms, given the kernel's parameter `spare`.
#if GLOBAL_SCRATCH
typedef global Complex* Scratch;
#define DECLARE_SCRATCH(name, copies) const Scratch name = (Scratch)spare + (size_t)TEAM * (copies) * SCRATCH_SIZE
#else
typedef local Complex* Scratch;
#define DECLARE_SCRATCH(name, copies) local Complex name[(copies) * SCRATCH_SIZE]
#endif

// The kernel's own description of where its lines are.
typedef struct Signal Signal;
INLINE Complex load_signal(const Signal* signal, uint line, uint position);
INLINE void store_signal(const Signal* signal, uint line, uint position, Complex value);

typedef struct {
    const Signal* signal;
    global const Twiddle* twiddles;  // [stage][output - 1][position in the span]
    uint first_line, end_line;       // of this group, and of the launch
    uint stage;                      // the launch's own, with several PARTS
} Transform;

// For a launch that takes the lines from `first_line` on.
INLINE Transform transform_of(const Signal* signal, global const real* twiddles, const uint first_line,
                              const uint end_line, const uint stage) {
    return (Transform){signal, (global const Twiddle*)twiddles, first_line + TEAM * GROUP_LINES, end_line, stage};
}

INLINE bool runs(const Transform* transform, const uint stage) { return PARTS == 1 || transform->stage == stage; }

// One butterfly.
typedef struct {
    bool exists;
    uint line, index;
    uint origin;  // of its line in the scratch memory
} Task;

// Where a line starts in its group's scratch memory, and where it keeps a position.
INLINE uint scratch_origin(const uint line) {
    return line % GROUP_LINES / SIDE * (BLOCKS * BLOCK_PITCH * SIDE) + line % SIDE;
}
INLINE uint scratch_index(const uint origin, const uint position) {
    return origin + (position + position / LAST * (BLOCK_PITCH - LAST)) * SIDE;
}

// A stage has `per_line` butterflies in each line; the last has BLOCKS.
#define ROUNDS(per_line) CEIL_DIV((per_line) * GROUP_LINES, PARTS * GROUP)

INLINE Task task_of(const Transform* transform, const uint per_line, const uint round) {
    const uint number =
        (GROUP == 1 ? 0 : (uint)get_local_id(0)) + (round * PARTS + (uint)get_group_id(0) % PARTS) * GROUP;
    const uint side = number % SIDE, set = number / SIDE / per_line, line = transform->first_line + set * SIDE + side;
    return (Task){(per_line * GROUP_LINES % (PARTS * GROUP) == 0 || set < STACK) && line < transform->end_line, line,
                  number / SIDE % per_line, set * (BLOCKS * BLOCK_PITCH * SIDE) + side};
}

INLINE void share_scratch(void) {
    if (GROUP > 1 && BLOCKS > 1 && PARTS == 1) barrier(GLOBAL_SCRATCH ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
}

// Runs `statement` for each q below a constant radix.
#define FOR_VALUES(radix, statement)                        \
    _Pragma("unroll") for (int q = 0; q < MAX_RADIX; ++q) { \
        if (q < (radix)) statement;                         \
    }

// Any stage but the last. Between inverse stages the values are kept swapped.
INLINE void fft_stage(const Transform* transform, const Scratch scratch, const int radix, const uint span,
                      const bool inverse) {
    const bool outermost = radix * span == LENGTH;
    const uint stride = span / LAST * BLOCK_PITCH * SIDE;
    const uint per_line = outermost ? span : BLOCKS * LAST / radix;
    const int kept = outermost ? KEPT_OUTPUTS : radix;
    if (inverse) share_scratch();
    for (uint round = 0; round < ROUNDS(per_line); ++round) {
        const Task task = task_of(transform, per_line, round);
        if (!task.exists) continue;
        const uint j = task.index % span, position = task.index / span * span * radix + j;
        const Scratch values = scratch + scratch_index(task.origin, position);
        global const Twiddle* twiddles = transform->twiddles + (LENGTH - radix * span + j);
        Complex v[MAX_RADIX];
        if (outermost && !inverse) {
            FOR_VALUES(radix, v[q] = q * span < FILLED && j + q * span < FILLED
                                         ? load_signal(transform->signal, task.line, j + q * span)
                                         : (Complex)(0));
        } else {
            FOR_VALUES(radix, v[q] = q < kept ? values[q * stride] : (Complex)(0));
        }
        if (!inverse) dft(v, radix);
        FOR_VALUES(kept, if (q > 0) v[q] = turned(v[q], twiddles[(q - 1) * span]));
        if (inverse) dft(v, radix);
        if (outermost && inverse) {
            FOR_VALUES(radix, if (q * span < FILLED && j + q * span < FILLED)
                                  store_signal(transform->signal, task.line, j + q * span, swapped(v[q])));
        } else {
            FOR_VALUES(kept, values[q * stride] = v[q]);
        }
    }
    if (!inverse) share_scratch();
}

#define STAGE(s, inverse) \
    if (RADIX##s > 1 && runs(transform, s)) fft_stage(transform, scratch, RADIX##s, SPAN##s, inverse)

// All work-items call this, then `finish_forward` for each task of the last stage.
INLINE void start_forward(const Transform* transform, const Scratch scratch) {
    STAGE(0, false);
    STAGE(1, false);
    STAGE(2, false);
    STAGE(3, false);
    STAGE(4, false);
    STAGE(5, false);
    STAGE(6, false);
}

INLINE void finish_forward(const Transform* transform, const Scratch scratch, const Task task, Complex* v) {
    const Scratch values = scratch + (task.origin + task.index * (BLOCK_PITCH * SIDE));
    FOR_VALUES(LAST, v[q] = BLOCKS > 1   ? values[q * SIDE]
                            : q < FILLED ? load_signal(transform->signal, task.line, q)
                                         : (Complex)(0));
    dft(v, LAST);
}

// Call this for each task of the last stage; then all work-items call `finish_inverse`.
INLINE void start_inverse(const Transform* transform, const Scratch scratch, const Task task, Complex* v) {
    const Scratch values = scratch + (task.origin + task.index * (BLOCK_PITCH * SIDE));
    FOR_VALUES(LAST, v[q] = swapped(v[q]));
    dft(v, LAST);
    if (BLOCKS > 1) {
        FOR_VALUES(LAST, values[q * SIDE] = v[q]);
    } else {
        FOR_VALUES(LAST, if (q < FILLED) store_signal(transform->signal, task.line, q, swapped(v[q])));
    }
}

INLINE void finish_inverse(const Transform* transform, const Scratch scratch) {
    STAGE(6, true);
    STAGE(5, true);
    STAGE(4, true);
    STAGE(3, true);
    STAGE(2, true);
    STAGE(1, true);
    STAGE(0, true);
}
