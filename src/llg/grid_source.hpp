// The files and defines that all of the module's programs share.
#pragma once

#include <fieldkiln/llg/layout.hpp>
#include <fieldkiln/runtime/program.hpp>

namespace fieldkiln::llg {

/// Adds grid.cl and vectors.cl.
void add_grid(runtime::ProgramSource& source, const Grid& grid, const Layout& layout);

/// Adds spin.cl, which is faster for axes that lie along x, y or z.
void add_spin(runtime::ProgramSource& source, const Vector& easy_axis, const std::array<Vector, 3>& cubic_axes);

}  // namespace fieldkiln::llg
