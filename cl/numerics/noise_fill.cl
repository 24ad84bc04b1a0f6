// Writes the noise of noise.cl to memory, for a solver that does not draw it inside its own kernel.
//
// Needs:   lanes.cl, noise.cl
// Layout:  value 4 i + c is deviate c of id first_id + i; `size` values in all
// Launch:  one work-item per LANES ids (Kernel::for_each)
// Traffic: 1 write per value

kernel void fill_gaussian(global real* restrict values, const ulong size, const NoiseKey key, const ulong step,
                          const ulong first_id, const ulong first, const ulong count) {
    const size_t item = first + get_global_id(0);
    if (item >= count) return;
    ulong ids[LANES];
    for (int lane = 0; lane < LANES; ++lane) ids[lane] = first_id + item * LANES + lane;
    const vulong id = LOAD_LANES(ids);
    const Normals normals = gaussian_noise(1, random_words(&key, step, to_vuint(id), to_vuint(id >> 32)));

    float deviates[4][LANES];
    STORE_LANES(deviates[0], normals.a);
    STORE_LANES(deviates[1], normals.b);
    STORE_LANES(deviates[2], normals.c);
    STORE_LANES(deviates[3], normals.d);
    for (int i = 0; i < 4 * LANES; ++i) {
        if (4 * LANES * item + i < size) values[4 * LANES * item + i] = deviates[i % 4][i / 4];
    }
}
