#include "traces.hpp"

#include <fieldkiln/maxwell/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>

namespace fieldkiln::maxwell {

runtime::ProgramSource monitor_source() {
    return runtime::ProgramSource{{numerics::kernels::lanes, numerics::kernels::sums, kernels::monitors}}
        .define("PARTS", row_parts)
        .define("HISTORY", history_length);
}

std::array<Vector, 2> tangents_of(const mesh::Tetrahedra& mesh, const Surface::Side& side) {
    const Vector normal = side.sign * straight_area(mesh, side.face).normalized();
    const Vector first = normal.unitOrthogonal();
    return {first, normal.cross(first)};
}

Matrix face_values(int order, const mesh::Quadrature<3>& rule) {
    std::vector<mesh::Barycentric> points(rule.points.size());
    std::ranges::transform(rule.points, points.begin(), [](const auto& point) { return mesh::in_cell(3, point); });
    return values_at(order, points).leftCols(face_nodes(order));
}

double Traces::add(const Coupling& coupling, CellRange owned, const Surface& surface) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    const int order = coupling.model().order;
    double largest = 0;
    for (const Surface::Side& side : surface.sides) largest = std::max(largest, straight_area(mesh, side.face).norm());
    for (const Surface::Side& side : surface.sides) {
        if (!owned.holds(side.face.cell)) continue;
        sides.push_back(side);
        for (const std::size_t node : nodes_of_face(order, side.face.face))
            places.push_back(place_of(order, owned, side.face.cell, node));
        for (const Vector& tangent : tangents_of(mesh, side))
            frames.insert(frames.end(), tangent.begin(), tangent.end());
        frames.push_back(straight_area(mesh, side.face).norm() / largest);
    }
    return largest;
}

}  // namespace fieldkiln::maxwell
