// The stages of heun.cl over whole arrays, for a solver that does not fuse them into its own kernel.
//
// Needs:   lanes.cl (LANES = 1), heun.cl
// Launch:  one work-item per value (Kernel::for_each)
// Traffic: 3 values to predict and 4 to correct

kernel void heun_predictor(global real* restrict predicted, global const real* restrict y,
                           global const real* restrict rate, const real dt, const ulong first, const ulong count) {
    const size_t i = first + get_global_id(0);
    if (i < count) predicted[i] = heun_predict(y[i], dt * rate[i]);
}

kernel void heun_corrector(global real* restrict y, global const real* restrict predicted,
                           global const real* restrict rate, const real dt, const ulong first, const ulong count) {
    const size_t i = first + get_global_id(0);
    if (i < count) y[i] = heun_correct(y[i], predicted[i], dt * rate[i]);
}
