// E and Z0 H at one node, as one vector: E in `lo` and Z0 H in `hi`. The fourth value of each half means nothing.
// In memory a node is six reals. A GPU's compiler drops the spare values; a CPU works on all eight at once.
//
// Defines: NODES (of a cell), GPU

typedef JOIN(REAL_NAME, 2) real2;
typedef JOIN(REAL_NAME, 4) real4;
typedef JOIN(REAL_NAME, 8) Field;
typedef real4 __attribute__((aligned(sizeof(real)))) unaligned_real4;

#define CELL_VALUES (6 * NODES)

// Stands in a table where a cell's number is expected, for a place that only fills a group.
#define NO_CELL 0xffffffffu

INLINE Field field_of_pairs(const real2 a, const real2 b, const real2 c) { return (Field)(a, b.x, 0, b.y, c, 0); }

#define PAIR(space, node, i) (((space real2*)(node))[i])
#define LOAD_FIELD(space, node) field_of_pairs(PAIR(space, node, 0), PAIR(space, node, 1), PAIR(space, node, 2))
#define STORE_FIELD(space, node, field) \
    (PAIR(space, node, 0) = (field).s01, PAIR(space, node, 1) = (field).s24, PAIR(space, node, 2) = (field).s56)

INLINE Field load_field(global const real* node) { return LOAD_FIELD(global const, node); }
INLINE void store_field(global real* node, const Field field) { STORE_FIELD(global, node, field); }

// Faster on a CPU, where it reads one real beyond the node: only for a buffer that the kernel does not write.
INLINE Field read_field(global const real* node) {
    if (GPU) return load_field(node);
    return (Field)(*(global const unaligned_real4*)node, *(global const unaligned_real4*)(node + 3));
}

INLINE Field both(const real4 vector) { return (Field)(vector, vector); }
INLINE Field each(const real for_e, const real for_h) { return (Field)((real4)(for_e), (real4)(for_h)); }
INLINE Field swapped(const Field field) { return (Field)(field.hi, field.lo); }

// Component c of the result is component c + 1, or c + 2, of the argument.
INLINE Field next_axis(const Field field) { return field.s12035647; }
INLINE Field last_axis(const Field field) { return field.s20136457; }

INLINE Field crossed(const Field a, const Field b) { return next_axis(a) * last_axis(b) - last_axis(a) * next_axis(b); }

INLINE real sum_of_components(const Field field) {
    return (field.s0 + field.s1 + field.s2) + (field.s4 + field.s5 + field.s6);
}

// A barrier that a group of one does not need costs PoCL seconds of compiling.
#define SHARE(fences) \
    if (GROUP > 1) barrier(fences)

// Deals `count` tasks out among the GROUP work-items of a group.
#define FOR_TASKS(task, count) for (uint task = GROUP > 1 ? get_local_id(0) : 0; task < (count); task += GROUP)
