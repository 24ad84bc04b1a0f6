#include "grid_source.hpp"

#include <algorithm>
#include <fieldkiln/llg/kernels.hpp>

namespace fieldkiln::llg {
namespace {

enum class Boundary { uncoupled, open, mirror, periodic };  // as in grid.cl

Boundary boundary(const Grid& grid, std::size_t axis) {
    if (grid.periodic[axis]) return Boundary::periodic;
    return grid.node_centred ? Boundary::mirror : Boundary::open;
}

}  // namespace

void add_grid(runtime::ProgramSource& source, const Grid& grid, const Layout& layout) {
    const auto& cells = grid.cells;
    const std::array<std::size_t, 3> id_low{1, cells[0], 0};
    const std::array<std::size_t, 3> id_high{0, 0, 1};
    for (std::size_t a = 0; a < 3; ++a) {
        const std::size_t axis = layout.axes[a];
        const std::string digit = std::to_string(a);
        source.define("N" + digit, cells[axis])
            .define("BOUNDARY" + digit,
                    static_cast<int>(layout.coupled[a] ? boundary(grid, axis) : Boundary::uncoupled))
            .define("ID_LOW" + digit, id_low[axis])
            .define("ID_HIGH" + digit, id_high[axis]);
    }
    source.define("ID_HIGH_SYSTEM", cells[2])
        .define("SYSTEMS", layout.systems)
        .define("FIRST_PLANE", layout.first_plane)
        .define("PLANES", layout.owned[2])
        .define("JOINED", layout.joined)
        .define("GHOSTS", layout.ghosts)
        .define("TRAPEZOID", grid.node_centred)
        .define("WIDE_INDEX", layout.stored_values() >= std::size_t{1} << 31);
    source.files.insert(source.files.end(), {kernels::grid, kernels::vectors});
}

void add_spin(runtime::ProgramSource& source, const Vector& easy_axis, const std::array<Vector, 3>& cubic_axes) {
    source.define("EASY_AXIS", std::ranges::find(coordinate_axes, easy_axis) - coordinate_axes.begin())
        .define("CUBIC_ALIGNED", cubic_axes == coordinate_axes)
        .files.push_back(kernels::spin);
}

}  // namespace fieldkiln::llg
