// Records where a non-finite value first appeared; numerics::FaultRecord reads it. Launches run in order, so the
// report that wins comes from the earliest failing one.

INLINE void report_fault(global uint* fault, const ulong step, const uint id_low, const uint id_high) {
    if (atomic_cmpxchg(fault, 0u, 1u) != 0) return;
    fault[1] = (uint)step;
    fault[2] = (uint)(step >> 32);
    fault[3] = id_low;
    fault[4] = id_high;
}
