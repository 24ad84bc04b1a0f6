// Precedes every program: the type `real`, and REAL_C for its literals. Single-precision programs hold no double.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define INLINE static inline __attribute__((always_inline))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

#if DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL_NAME double
#define REAL_C(literal) literal
#else
#define REAL_NAME float
#define REAL_C(literal) literal##f
#endif

typedef REAL_NAME real;
typedef JOIN(REAL_NAME, 2) real2;
