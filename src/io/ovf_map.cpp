// A field from a file as a function of position.
#include <algorithm>
#include <cmath>
#include <fieldkiln/io/ovf.hpp>
#include <limits>

namespace fieldkiln::io {
namespace {

/// Rounding must not put a point on the box's surface outside it, nor points on the cells' faces on differing sides.
constexpr double slack = 1e-6;

double sample(const OvfField& field, std::size_t component, const std::array<double, 3>& position) {
    std::size_t cell = 0;
    for (const std::size_t a : {2, 1, 0}) {
        if (field.grid.cells[a] == 1) continue;
        const auto cells = static_cast<double>(field.grid.cells[a]);
        const double index = position[a] / field.grid.spacing[a];
        const bool inside = index >= -slack * cells && index <= (1 + slack) * cells;
        if (!inside) return std::numeric_limits<double>::quiet_NaN();
        cell = cell * field.grid.cells[a] + static_cast<std::size_t>(std::clamp(index + slack, 0.0, cells - 1));
    }
    return field.values[cell * field.components + component];
}

}  // namespace

expr::Value to_expression(OvfField field) {
    const auto shared = std::make_shared<const OvfField>(std::move(field));
    std::vector<expr::Value> components;
    components.reserve(shared->components);
    for (std::size_t c = 0; c < shared->components; ++c) {
        components.emplace_back(
            expr::Scalar::sampled([shared, c](double x, double y, double z) { return sample(*shared, c, {x, y, z}); }));
    }
    return components.size() == 1 ? components.front() : expr::Value::stack(components);
}

}  // namespace fieldkiln::io
