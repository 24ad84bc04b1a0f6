// The numerical flux, and the tables that both forms of the stage read.
//
// Needs:   field.cl
// Defines: FACE_NODES; MATERIALS (they differ between cells); PMC_WALLS, OPEN_WALLS, PERIODIC (the case has them)
// Layout:  gradients[cell][vertex 1 to 3][axis], of the barycentric coordinates
//          links[cell][face] = 32 index + code; a code below PEC is 4 turn + face of the neighbour `index`
//          materials[MATERIALS ? cell : 0] = (1/eps, 1/mu, Z, upwind share); beyond an open wall it is at `index`
//          face_nodes[turn][node of the face][face] is a node of the cell

#define PEC 24
#define PMC 25
#define OPEN 26

INLINE uint code_of(const uint link) { return link % 32; }
INLINE uint index_of(const uint link) { return link / 32; }

// The cell's node for a node of the face that `code` names; some node, if it names a wall.
INLINE uint node_of(global const uchar* face_nodes, const uint code, const uint node) {
    if (!GPU) return face_nodes[4 * (code / 4 % 6 * FACE_NODES) + code % 4 + 4 * (size_t)node];
    const uint turn = PERIODIC ? min(code / 4, 5u) : 0;
    return ((global const uint*)face_nodes)[turn * FACE_NODES + node] >> 8 * (code % 4) & 255;
}

INLINE real4 material_of(global const real* materials, const size_t cell) {
    return ((global const real4*)materials)[MATERIALS ? cell : 0];
}

INLINE real4 gradient_of(global const real* gradients, const size_t cell, const uint vertex) {
    global const real* g = gradients + 9 * cell;
    if (vertex == 0) return -(real4)(g[0] + g[3] + g[6], g[1] + g[4] + g[7], g[2] + g[5] + g[8], 0);
    return (real4)(g[3 * vertex - 3], g[3 * vertex - 2], g[3 * vertex - 1], 0);
}

// The weights of maxwell::FluxWeights, as (e_from_h, h_from_e, e_from_e, h_from_h), fitted to `flux`.
INLINE real4 flux_weights(global const real* materials, const size_t cell, const uint link, const real4 gradient) {
    const uint code = code_of(link);
    const bool open = OPEN_WALLS && code == OPEN;
    const real4 material = material_of(materials, cell);
    const bool differs = open || (MATERIALS && code < PEC);
    const real2 other = differs ? ((global const real4*)materials)[index_of(link)].hi : material.hi;
    const real own = material.z, beyond = other.x, share = open ? 1 : other.y > material.w ? other.y : material.w;
    real4 weights = (real4)(beyond, -own, share, share * own * beyond) * (1 / (own + beyond));
    if (code == PEC) weights *= (real4)(0, 2, 2, 0);
    if (PMC_WALLS && code == PMC) weights *= (real4)(2, 0, 0, 2);
    const real squared = gradient.x * gradient.x + gradient.y * gradient.y + gradient.z * gradient.z;
    return -(real4)(weights.lo, weights.hi * (1 / sqrt(squared)));
}

// The flux times A/(3V). The gradient of the opposite vertex's coordinate is -n A/(3V).
INLINE Field flux(const real4 gradient, const real4 weights, const Field jump) {
    const Field g = both(gradient);
    return crossed(g, each(weights.x, weights.y) * swapped(jump) + each(weights.z, weights.w) * crossed(g, jump));
}

// What a stage's launch says besides its buffers; mirrored by maxwell::StageScalars.
typedef struct {
    ulong step;
    real for_e, for_h;  // the weights of the two rates
} StageScalars;

#define STAGE_PARAMETERS                                                                                    \
    global real *restrict out, global const real *restrict base, global const real *restrict in,            \
        global const real *restrict gradients, global const uint *restrict links,                           \
        global const real *restrict materials, global const uchar *restrict face_nodes, global uint *fault, \
        const StageScalars scalars
