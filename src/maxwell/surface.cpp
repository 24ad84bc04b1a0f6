#include <fieldkiln/maxwell/surface.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

// Whether the surface's normal points out of a face's cell.
std::function<bool(Face)> orientation(const mesh::Tetrahedra& mesh, std::span<const Face> faces, bool closed,
                                      const std::optional<Point>& direction) {
    if (direction) {
        return [&mesh, along = unit_vector(*direction, "the surface's direction")](Face face) {
            const double cosine = straight_area(mesh, face).normalized().dot(along);
            if (std::abs(cosine) < 1e-6)
                throw InputError(fmt::format("the direction lies in the surface at {}", mesh.describe(face.cell)));
            return cosine > 0;
        };
    }
    if (closed) return [inside = inside_of(mesh, faces)](Face face) { return inside[face.cell]; };
    if (std::ranges::any_of(faces, [&](Face face) { return mesh.neighbour(face).has_value(); }))
        throw InputError("an open surface inside the mesh needs a direction to count as forward");
    return [](Face) { return true; };
}

}  // namespace

Surface oriented_surface(const Coupling& coupling, std::span<const Face> listed, const std::optional<Point>& direction,
                         const std::vector<bool>& total) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    const std::vector<Face> faces = distinct_faces(mesh, listed);
    Surface surface{.closed = is_closed(mesh, faces)};
    const auto points_out = orientation(mesh, faces, surface.closed, direction);
    const auto drawbacks = [&](const Surface::Side& side) {
        const Index cell = side.face.cell;
        return std::array{!total.empty() && total[cell], coupling.in_layer(cell), side.sign > 0};
    };
    for (const Face face : faces) {
        Surface::Side side{face, points_out(face) ? 1 : -1};
        if (const auto beyond = mesh.neighbour(face)) {
            const Surface::Side other{beyond->face, -side.sign};
            if (drawbacks(other) < drawbacks(side)) side = other;
        }
        surface.sides.push_back(side);
    }
    return surface;
}

}  // namespace fieldkiln::maxwell
