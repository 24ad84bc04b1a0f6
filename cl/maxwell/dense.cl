// Dense matrices applied to the six components of a cell, four rows to a task.
//
// Needs:   field.cl
// Layout:  matrix[block of four rows][column][row in the block], padded with zeros

#define BLOCKS(rows) CEIL_DIV(rows, 4)

// Adds a block of the product to `sums`. `entry` is the vector's entry `column`.
#define ADD_PRODUCT(sums, matrix, block, columns, entry)                                     \
    for (uint column = 0; column < (columns); ++column) {                                    \
        const real4 factors = ((global const real4*)(matrix))[(block) * (columns) + column]; \
        const Field value = entry;                                                           \
        sums[0] += factors.x * value;                                                        \
        sums[1] += factors.y * value;                                                        \
        sums[2] += factors.z * value;                                                        \
        sums[3] += factors.w * value;                                                        \
    }

// Runs through the rows of a block that exist; `sums[i]` belongs to `row`.
#define FOR_ROWS(row, block, rows) \
    _Pragma("unroll") for (uint i = 0, row = 4 * (block); i < 4; ++i, ++row) if (row < (rows))

INLINE void add_to_nodes(global real* fields, const size_t cell, const uint block, const Field* sums) {
    global real* nodes = fields + cell * CELL_VALUES;
    FOR_ROWS(node, block, NODES) store_field(nodes + 6 * node, load_field(nodes + 6 * node) + sums[i]);
}
