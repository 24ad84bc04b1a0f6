// The yardstick for memory traffic.
//
// Launch:  one work-item per 16 bytes (Kernel::for_each)
// Traffic: 16 bytes read and 16 written per work-item

kernel void copy(global uint4* restrict target, global const uint4* restrict source, const ulong first,
                 const ulong count) {
    const size_t i = first + get_global_id(0);
    if (i < count) target[i] = source[i];
}
