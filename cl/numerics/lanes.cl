// Types that hold LANES neighbouring values: scalars on a GPU, vectors on a CPU. A formula written with them serves
// both, and is vectorised whatever the compiler makes of the loop around it.
//
// Defines: LANES (1, 2, 4, 8 or 16; 1 if absent)

#ifndef LANES
#define LANES 1
#endif

#if LANES == 1
#define WIDE(name) name
#define LOAD_LANES(pointer) (*(pointer))
#define STORE_LANES(pointer, value) (*(pointer) = (value))
#else
#define WIDE(name) JOIN(name, LANES)
#define LOAD_LANES(pointer) WIDE(vload)(0, pointer)
#define STORE_LANES(pointer, value) WIDE(vstore)(value, 0, pointer)
#endif

typedef WIDE(REAL_NAME) vreal;
typedef WIDE(float) vfloat;
typedef WIDE(int) vint;
typedef WIDE(uint) vuint;
typedef WIDE(ulong) vulong;

#define to_vreal WIDE(JOIN(convert_, REAL_NAME))
#define to_vfloat WIDE(convert_float)
#define to_vuint WIDE(convert_uint)
#define to_vulong WIDE(convert_ulong)

// LANES reals from `pointer` on, in the address space `space`, as one lvalue. PoCL breaks vload and vstore into pieces
// where they overlap, which doubles the time of a stencil.
typedef vreal __attribute__((aligned(sizeof(real)))) unaligned_vreal;
#define REALS(space, pointer) (*(space unaligned_vreal*)(pointer))

INLINE real sum_of_lanes(const vreal lanes) {
    real values[LANES];
    STORE_LANES(values, lanes);
    real sum = 0;
    for (int lane = 0; lane < LANES; ++lane) sum += values[lane];
    return sum;
}

INLINE real largest_of_lanes(const vreal lanes) {
    real values[LANES];
    STORE_LANES(values, lanes);
    real largest = values[0];
    for (int lane = 1; lane < LANES; ++lane) largest = fmax(largest, values[lane]);
    return largest;
}
