#pragma once

#include <fieldkiln/mesh/quadrature.hpp>
#include <optional>

namespace fieldkiln::mesh {

/// The smallest tabulated rule of at least this degree, up to 12. It does not depend on the order of the vertices.
[[nodiscard]] std::optional<Quadrature<4>> symmetric_rule(int degree);

}  // namespace fieldkiln::mesh
