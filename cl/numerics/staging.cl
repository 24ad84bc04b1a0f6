// Copies from global to local memory that overlap a kernel's arithmetic.
//
// Begin a batch of copies, close it, compute, then end each copy with the value that beginning it returned. The data
// are in place once AWAIT_STAGING leaves only later batches open; other work-items see them after the next barrier.
// The portable form holds each value in a register. NVIDIA's copies go on across barriers, so more can be under way.
// `stage_pair` copies two aligned values, and needs no end.
//
// Defines: ASYNC_PTX (the device has cp.async)

#if ASYNC_PTX
INLINE real begin_staging(local real* to, global const real* from) {
    asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2;" ::"r"((uint)(size_t)to), "l"(from),
                 "n"(sizeof(real)));
    return 0;
}
INLINE void stage_pair(local real* to, global const real* from) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"((uint)(size_t)to), "l"(from), "n"(2 * sizeof(real)));
}
INLINE void close_staging_batch(void) { asm volatile("cp.async.commit_group;"); }
INLINE void end_staging(local real* to, const real held) {}
#define AWAIT_STAGING(open_batches) asm volatile("cp.async.wait_group %0;" ::"n"(open_batches) : "memory")
#else
INLINE real begin_staging(local real* to, global const real* from) { return *from; }
INLINE void stage_pair(local real* to, global const real* from) {
    *(local JOIN(REAL_NAME, 2)*)to = *(global const JOIN(REAL_NAME, 2)*)from;
}
INLINE void close_staging_batch(void) {}
INLINE void end_staging(local real* to, const real held) { *to = held; }
#define AWAIT_STAGING(open_batches)
#endif
