// A transform of FILLED values, whatever that number, by the convolution of chirp.hpp. The kernel turns the signal by
// the chirp on the way in, and back on the way out. Frequencies come in rising order and lack their last turn by the
// chirp, which a convolution does not need.
//
// Needs:   fft.cl (PARTS is 1)
// Layout:  twiddles are followed by the chirp and by the filter's spectrum, [q][block], each in LENGTH values

INLINE global const Twiddle* chirp_of(global const real* twiddles) { return (global const Twiddle*)twiddles + LENGTH; }

// The positions that `load_signal` and `store_signal` get are frequencies on one side. The inverse is the adjoint, and
// so takes the conjugate filter. All work-items call this, then `finish_inverse`.
INLINE void start_chirp(const Transform* transform, const Scratch scratch, const bool inverse) {
    const Twiddle sign = (Twiddle)(1, inverse ? -1 : 1);
    start_forward(transform, scratch);
    for (uint round = 0; round < ROUNDS(BLOCKS); ++round) {
        const Task task = task_of(transform, BLOCKS, round);
        if (!task.exists) continue;
        global const Twiddle* filter = transform->twiddles + (2 * LENGTH + task.index);
        Complex v[MAX_RADIX];
        finish_forward(transform, scratch, task, v);
        FOR_VALUES(LAST, v[q] = turned(v[q], sign * filter[q * BLOCKS]));
        start_inverse(transform, scratch, task, v);
    }
}
