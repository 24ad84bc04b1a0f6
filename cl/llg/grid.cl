// Where cells lie in memory, who their neighbours are, and how they are weighted.
//
// Layout:  one array per component, [plane][system][row][column]. Columns, rows and planes run along storage axes 0, 1
//          and 2, which may be any of x, y and z. A slab holds PLANES planes from FIRST_PLANE on, and GHOSTS more on
//          either side. With JOINED, all three arrays are in the first one's buffer, and the other two are null.
// Defines: those above; SYSTEMS; N0, N1, N2 (cells of the whole grid); BOUNDARY0.. (one of the four kinds below);
//          TRAPEZOID (the ends of each axis weigh a half); WIDE_INDEX (an array may have 2^31 values or more);
//          ID_LOW0.., ID_HIGH0.., ID_HIGH_SYSTEM (strides of the global id's two words)

#define UNCOUPLED 0  // one cell thick, or no exchange
#define OPEN 1       // the ghost is the edge cell itself, which exerts no torque
#define MIRROR 2     // the ghost is the first inner node
#define PERIODIC 3

INLINE int boundary_of(const int axis) { return axis == 0 ? BOUNDARY0 : axis == 1 ? BOUNDARY1 : BOUNDARY2; }
INLINE bool is_coupled(const int axis) { return boundary_of(axis) != UNCOUPLED; }

#if WIDE_INDEX
typedef ulong index_t;
#else
typedef uint index_t;
#endif

// The cell that stands at position i >= -2 of an axis extended by its boundary rule. Both stages of a step are
// symmetric under these reflections, so a predictor computed at a ghost position is that of the cell it stands for.
INLINE int source_cell(const int position, const int n, const int boundary) {
    const int i = min(position, n + 1);
    if (boundary == UNCOUPLED) return i < 0 ? 0 : i >= n ? n - 1 : i;
    if (boundary == PERIODIC) return i < 0 ? i + n : i >= n ? i - n : i;
    if (boundary == OPEN) return i < 0 ? -1 - i : i >= n ? 2 * n - 1 - i : i;
    if (n == 2) return i & 1;
    return i < 0 ? -i : i >= n ? 2 * n - 2 - i : i;
}

#define SOURCE0(position) source_cell(position, N0, BOUNDARY0)
#define SOURCE1(position) source_cell(position, N1, BOUNDARY1)
#define SOURCE2(position) source_cell(position, N2, BOUNDARY2)

// Declares NAME_y and NAME_z, from the parameters NAME_x, NAME_second and NAME_third.
#define UNPACK_COMPONENTS(type, name)                                                                                 \
    global type *const name##_y = JOINED ? name##_x + ARRAY_SIZE : name##_second, *const name##_z =                   \
                                                                                      JOINED                          \
                                                                                          ? name##_x + 2 * ARRAY_SIZE \
                                                                                          : name##_third
#define ARRAY_SIZE ((size_t)(PLANES + 2 * GHOSTS) * SYSTEMS * N1 * N0)

INLINE index_t owned_plane_offset(const int k, const int system) {
    return ((index_t)(k + GHOSTS) * SYSTEMS + system) * N1 * N0;
}

// Where plane k of this slab starts, for k >= -2.
INLINE index_t plane_offset(const int k, const int system) {
    return owned_plane_offset(GHOSTS ? min(k, PLANES + 1) : SOURCE2(k), system);
}

INLINE real axis_weight(const int i, const int n) { return TRAPEZOID && (i == 0 || i == n - 1) ? REAL_C(0.5) : 1; }

// A cell's global id, (x + nx y, z + nz system), does not depend on the storage order or the slab. Macros, so that
// i may be a vector.
#define ID_LOW(i, j, k) ((i) * (uint)ID_LOW0 + ((j) * (uint)ID_LOW1 + (k) * (uint)ID_LOW2))
#define ID_HIGH(i, j, k, system) \
    ((i) * (uint)ID_HIGH0 + ((j) * (uint)ID_HIGH1 + (k) * (uint)ID_HIGH2 + (system) * (uint)ID_HIGH_SYSTEM))
