#include "port_section.hpp"

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::maxwell {
namespace {

// The cell's other face that holds the edge; none if the edge is not the cell's, as beyond a periodic boundary.
std::optional<Face> other_face_at(const mesh::Tetrahedra& mesh, Face face, const Edge& edge) {
    const std::array<Point, 4> vertices = mesh.vertices(face.cell);
    const auto on_edge = [&](const Point& vertex) { return vertex == edge[0] || vertex == edge[1]; };
    if (std::ranges::count_if(vertices, on_edge) != 2) return std::nullopt;
    Face other{face.cell, 0};
    while (other == face || on_edge(vertices[other.face])) ++other.face;
    return other;
}

// Walks from a port's face round one of its edges, through the cells, to the next boundary.
bool touches_metal(const Coupling& coupling, const PortSection& section, Face start, const Edge& edge) {
    auto face = other_face_at(coupling.mesh(), start, edge);
    while (face && coupling.boundary(*face) == nullptr)
        face = other_face_at(coupling.mesh(), coupling.mesh().neighbour(*face)->face, edge);
    if (!face || std::ranges::binary_search(section.faces, *face)) return false;
    const Boundary& wall = *coupling.boundary(*face);
    const bool conducts_well = wall.impedance > 0 && wall.impedance < 0.1 * section.medium.impedance;
    return wall.kind == Boundary::Kind::pec || (wall.kind == Boundary::Kind::open && conducts_well);
}

}  // namespace

PortSection::PortSection(const Model& model, std::span<const Face> listed)
    : faces(distinct_faces(*model.mesh, listed)), inward(-straight_area(*model.mesh, faces.front()).normalized()) {
    const mesh::Tetrahedra& mesh = *model.mesh;
    const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2);
    const std::vector<bool> in_layer = layer_cells(model);
    const Vector origin = vector_of(corners_of(mesh, faces.front())[0]);
    double unevenness = 0;
    for (const Face face : faces) {
        if (mesh.neighbour(face)) throw InputError("a port must lie on the outside of the mesh");
        if (in_layer[face.cell]) throw InputError("a port cannot lie on an absorbing layer");
        for (const FacePoint& point : points_on(mesh, face, rule)) {
            area += point.area.norm();
            unevenness = std::max(unevenness, std::abs((point.position - origin).dot(inward)));
        }
    }
    if (unevenness > 1e-4 * std::sqrt(area)) throw InputError("a port must be flat");
    medium = uniform_medium(model, cells_at(faces), "a port");
    const Coupling coupling(model);
    for (const auto& [edge, sharing] : edges_of(mesh, faces)) {
        if (sharing.size() == 1) rim.push_back(edge);
        if (touches_metal(coupling, *this, sharing.front(), edge)) metal.push_back(edge);
    }
}

}  // namespace fieldkiln::maxwell
