// Reading and writing the state and the parameters at LANES cells of a row, and at their neighbours.
//
// Needs:   lanes.cl, grid.cl (joined), vectors.cl
// Defines: PARAMETERS (their number), and each one's index under its name in capitals;
//          VARYING (a bit for each that has a value per cell); HOLES (some cells are empty, and have m = 0)
// Layout:  cells[varying parameter][plane][row][column]

#define CELLS ((size_t)N0 * N1 * N2)
#define VARIES(index) ((VARYING >> (index) & 1) != 0)

typedef struct {
    int i, j, k, system;
    index_t state, cell;  // offsets in one component of the state, and in one parameter
    vreal fresh;          // 0 in the lanes where the last vector of a row overlaps the one before, else 1
    const real* uniform;
    global const real* cells;
} Place;

INLINE vreal lane_numbers(void) {
    real numbers[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) numbers[lane] = lane;
    return LOAD_LANES(numbers);
}

INLINE vreal one_if_positive(const vreal value) { return value > 0 ? (vreal)1 : (vreal)0; }

INLINE Vec3 load(global const real* array, const Place* at) {
    return (Vec3){REALS(global const, array + at->state), REALS(global const, array + ARRAY_SIZE + at->state),
                  REALS(global const, array + 2 * ARRAY_SIZE + at->state)};
}

INLINE void store_lanes(global real* to, const Place* at, const vreal value) {
    REALS(global, to) = N0 % LANES == 0 ? value : at->fresh > 0 ? value : REALS(global, to);
}

INLINE void store(global real* array, const Place* at, const Vec3 v) {
    store_lanes(array + at->state, at, v.x);
    store_lanes(array + ARRAY_SIZE + at->state, at, v.y);
    store_lanes(array + 2 * ARRAY_SIZE + at->state, at, v.z);
}

// The values one cell below (side -1) or above (side 1) those at `here`. Past an open face they are the cell's own.
INLINE vreal next_to(global const real* here, const Place* at, const int axis, const int side, const long plane) {
    if (axis == 1) return REALS(global const, here + (SOURCE1(at->j + side) - at->j) * (long)N0);
    if (axis == 2) return REALS(global const, here + (SOURCE2(at->k + side) - at->k) * plane);
    if (LANES > 1 && (side < 0 ? at->i > 0 : at->i + LANES < N0)) return REALS(global const, here + side);
    real lanes[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const bool outermost = lane == (side < 0 ? 0 : LANES - 1);
        lanes[lane] = here[outermost ? SOURCE0(at->i + lane + side) - at->i : lane + side];
    }
    return LOAD_LANES(lanes);
}

// The position of a varying parameter among those that vary, in a form that compilers fold.
INLINE global const real* cell_values(const Place* at, const int index) {
    int slot = 0;
#pragma unroll
    for (int before = 0; before < PARAMETERS; ++before) slot += before < index && VARIES(before);
    return at->cells + slot * CELLS + at->cell;
}

INLINE vreal parameter(const Place* at, const int index) {
    return VARIES(index) ? REALS(global const, cell_values(at, index)) : (vreal)at->uniform[index];
}

INLINE Vec3 parameters3(const Place* at, const int first) {
    return (Vec3){parameter(at, first), parameter(at, first + 1), parameter(at, first + 2)};
}

// A constant of the bond to a neighbour: the harmonic mean of the two cells' values, or 0 if their signs differ.
INLINE vreal bond_parameter(const Place* at, const int index, const int axis, const int side) {
    const vreal own = parameter(at, index);
    if (!VARIES(index)) return own;
    const vreal other = next_to(cell_values(at, index), at, axis, side, (long)N0 * N1);
    return own * other > 0 ? 2 * own * other / (own + other) : (vreal)0;
}

typedef struct {
    Vec3 m;         // the cell's own where the neighbour is absent
    vreal present;  // 1 or 0
} Neighbour;

INLINE Neighbour neighbour(global const real* state, const Place* at, const Vec3 m, const int axis, const int side) {
    const long plane = (long)N0 * N1 * SYSTEMS;
    global const real* here = state + at->state;
    const Vec3 other = {next_to(here, at, axis, side, plane), next_to(here + ARRAY_SIZE, at, axis, side, plane),
                        next_to(here + 2 * ARRAY_SIZE, at, axis, side, plane)};
    const int position = axis == 0   ? at->i
                         : axis == 1 ? at->j
                                     : at->k,
              last = (axis == 0   ? N0
                      : axis == 1 ? N1
                                  : N2) -
                     1;
    const vreal lanes = axis == 0 ? lane_numbers() : (vreal)0;
    const vreal inside = boundary_of(axis) == PERIODIC
                             ? (vreal)1
                             : one_if_positive(side < 0 ? (real)position + lanes : (real)(last - position) - lanes);
    if (!HOLES) return (Neighbour){other, inside};
    const vreal filled = one_if_positive(dot3(other, other));
    return (Neighbour){plus_times(other, 1 - filled, m), inside * filled};
}
