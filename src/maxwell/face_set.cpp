#include "face_set.hpp"

#include <fmt/core.h>

#include <set>

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::maxwell {

Vector unit_vector(const Point& direction, std::string_view what) {
    const double length = std::hypot(direction[0], direction[1], direction[2]);
    if (!(length > 0) || !std::isfinite(length)) throw InputError(fmt::format("{} must be finite and not zero", what));
    return vector_of(direction) / length;
}

std::array<Point, 3> corners_of(const mesh::Tetrahedra& mesh, Face face) {
    const std::array<Point, 4> vertices = mesh.vertices(face.cell);
    std::array<Point, 3> corners{};
    for (int i = 0; i < 3; ++i) corners[i] = vertices[i + (i >= face.face ? 1 : 0)];
    return corners;
}

Vector straight_area(const mesh::Tetrahedra& mesh, Face face) {
    const mesh::StraightCell cell = mesh.straight(face.cell);
    return -3 * cell.volume * vector_of(cell.gradients[face.face]);
}

std::vector<FacePoint> points_on(const mesh::Tetrahedra& mesh, Face face, const mesh::Quadrature<3>& rule) {
    std::vector<FacePoint> points;
    for (std::size_t i = 0; i < rule.points.size(); ++i) {
        const mesh::Location location{face.cell, mesh::in_cell(face.face, rule.points[i])};
        points.push_back({location, vector_of(mesh.position(location)),
                          rule.weights[i] * vector_of(mesh.area_normal(face, location.at))});
    }
    return points;
}

std::vector<Face> distinct_faces(const mesh::Tetrahedra& mesh, std::span<const Face> faces) {
    if (faces.empty()) throw InputError("the surface has no faces");
    std::set<Face> kept;
    for (const Face face : faces) {
        const auto beyond = mesh.neighbour(face);
        if (!beyond || !kept.contains(beyond->face)) kept.insert(face);
    }
    return {kept.begin(), kept.end()};
}

std::map<Edge, std::vector<Face>> edges_of(const mesh::Tetrahedra& mesh, std::span<const Face> faces) {
    std::map<Edge, std::vector<Face>> edges;
    for (const Face face : faces) {
        const std::array<Point, 3> corners = corners_of(mesh, face);
        for (int i = 0; i < 3; ++i) {
            const auto [low, high] = std::minmax(corners[i], corners[(i + 1) % 3]);
            edges[{low, high}].push_back(face);
        }
    }
    return edges;
}

bool is_closed(const mesh::Tetrahedra& mesh, std::span<const Face> faces) {
    return std::ranges::all_of(edges_of(mesh, faces), [](const auto& edge) { return edge.second.size() % 2 == 0; });
}

std::optional<std::vector<bool>> divide(const mesh::Tetrahedra& mesh, std::span<const Face> faces) {
    std::vector<bool> listed(4 * mesh.size());
    const auto is_listed = [&](Face face) { return listed[4 * std::size_t{face.cell} + face.face]; };
    for (const Face face : faces) is_listed(face) = true;
    std::vector<bool> flags(mesh.size());
    std::vector<bool> reached(mesh.size());
    for (Index seed = 0; seed < mesh.size(); ++seed) {
        if (reached[seed]) continue;
        reached[seed] = true;
        for (std::vector<Index> pending{seed}; !pending.empty();) {
            const Index cell = pending.back();
            pending.pop_back();
            for (std::uint8_t face = 0; face < 4; ++face) {
                const auto beyond = mesh.neighbour({cell, face});
                if (!beyond) continue;
                const Index next = beyond->face.cell;
                const bool flag = flags[cell] != (is_listed({cell, face}) || is_listed(beyond->face));
                if (reached[next] && flags[next] != flag) return std::nullopt;
                if (!reached[next]) pending.push_back(next);
                reached[next] = true;
                flags[next] = flag;
            }
        }
    }
    return flags;
}

std::vector<bool> inside_of(const mesh::Tetrahedra& mesh, std::span<const Face> faces) {
    auto inside = divide(mesh, faces);
    if (!inside) throw InputError("the closed surface has no inside, since it lies on a periodic boundary");
    const Vector origin = vector_of(corners_of(mesh, faces.front())[0]);
    double volume = 0;
    for (const Face face : faces) {
        const double cone = straight_area(mesh, face).dot(vector_of(corners_of(mesh, face)[0]) - origin);
        volume += (*inside)[face.cell] ? cone : -cone;
    }
    if (volume < 0) inside->flip();
    return *inside;
}

Medium medium_of(const Material& material) {
    return {c0 / std::sqrt(material.eps_r * material.mu_r), z0 * impedance_of(material)};
}

Medium uniform_medium(const Model& model, std::span<const Index> cells, std::string_view what) {
    const Material& first = model.material(cells.front());
    for (const Index cell : cells) {
        const Material& own = model.material(cell);
        if (own.sigma != 0 || !own.poles.empty()) {
            throw InputError(fmt::format(
                "{} needs a medium without conductivity or poles, unlike that of {}; put a plain medium there", what,
                model.mesh->describe(cell)));
        }
        if (std::abs(own.eps_r / first.eps_r - 1) + std::abs(own.mu_r / first.mu_r - 1) > 1e-9) {
            throw InputError(fmt::format("{} needs a uniform medium, but {} and {} differ", what,
                                         model.mesh->describe(cells.front()), model.mesh->describe(cell)));
        }
    }
    return medium_of(first);
}

std::vector<Index> cells_at(std::span<const Face> faces) {
    std::vector<Index> cells(faces.size());
    std::ranges::transform(faces, cells.begin(), &Face::cell);
    return cells;
}

}  // namespace fieldkiln::maxwell
