// Precedes every program: the type `real`, and REAL_C for its literals. Single-precision programs hold no double.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define INLINE static inline __attribute__((always_inline))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

// Marks a kernel that runs in groups of one size. NVIDIA's compiler ignores a register limit when told the size.
#ifdef REGISTER_LIMIT
#define GROUP_SIZE(size)
#else
#define GROUP_SIZE(size) __attribute__((reqd_work_group_size(size, 1, 1)))
#endif

// A hint that the cache line at `address`, which need not be valid, will soon be used.
#if BUILTIN_PREFETCH
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#else
#define PREFETCH(address) (void)(address)
#endif

#if DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL_NAME double
#define REAL_EPSILON DBL_EPSILON
#define REAL_C(literal) literal
#else
#define REAL_NAME float
#define REAL_EPSILON FLT_EPSILON
#define REAL_C(literal) literal##f
#endif

typedef REAL_NAME real;
