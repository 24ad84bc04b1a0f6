#include <fieldkiln/llg/initial_state.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::llg {

expr::Value to_expression(const Walls& walls) {
    const auto call = [](expr::Op op, const expr::Scalar& argument) { return expr::Scalar::apply(op, {argument}); };
    const expr::Scalar x(static_cast<expr::Variable>(walls.axis));
    expr::Scalar angle;
    for (const double position : walls.positions)
        angle = angle + 2 * call(expr::Op::atan, call(expr::Op::exp, (x - position) / walls.width));
    const expr::Scalar sine = call(expr::Op::sin, angle);
    const expr::Scalar cosine = call(expr::Op::cos, angle);
    expr::Value m({3}, {});
    for (std::size_t c = 0; c < 3; ++c) m.entries.push_back(walls.centre[c] * sine - walls.domain[c] * cosine);
    return m;
}

template <std::floating_point Real>
std::vector<Real> sample(const expr::Value& m, const Grid& grid, const std::function<bool(std::size_t)>& occupied) {
    expr::Evaluator evaluate(m.entries);
    expr::Variables uses = 0;
    for (const expr::Scalar& entry : m.entries) uses |= entry.uses();
    const auto varies = [&](std::size_t axis) { return (uses & expr::only(static_cast<expr::Variable>(axis))) != 0; };
    const auto [nx, ny, nz] = grid.cells;

    std::vector<Real> values(3 * grid.count());
    for (std::size_t row = 0; row < ny * nz; ++row) {
        const std::size_t j = row % ny;
        const std::size_t k = row / ny;
        Real* const out = &values[3 * nx * row];
        // Along an axis that the expressions do not use, the first row serves for all.
        if (const std::size_t twin = (varies(2) ? k : 0) * ny + (varies(1) ? j : 0); twin != row && !occupied) {
            std::copy_n(&values[3 * nx * twin], 3 * nx, out);
            continue;
        }
        for (std::size_t i = 0; i < nx; ++i) {
            if (occupied && !occupied(nx * row + i)) continue;
            const auto v = evaluate({grid.position(0, i), grid.position(1, j), grid.position(2, k), 0});
            const double size = length({v[0], v[1], v[2]});
            if (!std::isnormal(size)) {
                throw InputError(
                    fmt::format("m is ({}) at cell ({}, {}, {}), which has no direction", fmt::join(v, ", "), i, j, k));
            }
            for (std::size_t c = 0; c < 3; ++c) out[3 * i + c] = static_cast<Real>(v[c] / size);
        }
    }
    return values;
}

template std::vector<float> sample(const expr::Value&, const Grid&, const std::function<bool(std::size_t)>&);
template std::vector<double> sample(const expr::Value&, const Grid&, const std::function<bool(std::size_t)>&);

}  // namespace fieldkiln::llg
