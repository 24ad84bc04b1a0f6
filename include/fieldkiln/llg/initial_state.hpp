#pragma once

#include <fieldkiln/expr/value.hpp>
#include <fieldkiln/llg/model.hpp>
#include <functional>

namespace fieldkiln::llg {

/// 180-degree walls across one axis. Far below the first, m is -`domain`; in the first it is `centre`.
struct Walls {
    std::size_t axis = 0;
    std::vector<double> positions;
    double width = 0;  ///< delta in tanh(x / delta)
    Vector domain{1, 0, 0};
    Vector centre{0, 1, 0};  ///< a unit vector at right angles to `domain`
};

[[nodiscard]] expr::Value to_expression(const Walls& walls);

/// Three expressions of position at every cell, normalised: [z][y][x][component]. It is zero in the cells that
/// `occupied`, if given, rejects.
/// Throws InputError, naming the cell, where the vector is zero or not finite.
template <std::floating_point Real>
[[nodiscard]] std::vector<Real> sample(const expr::Value& m, const Grid& grid,
                                       const std::function<bool(std::size_t)>& occupied = {});

}  // namespace fieldkiln::llg
