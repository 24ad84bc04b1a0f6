#include <fieldkiln/maxwell/excitation.hpp>

#include <fmt/format.h>

#include <set>

#include <fieldkiln/runtime/error.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr double grazing = 1e-6;

std::vector<Face> both_sides(const mesh::Tetrahedra& mesh, std::span<const Face> distinct) {
    std::vector<Face> sides(distinct.begin(), distinct.end());
    for (const Face face : distinct) {
        if (const auto beyond = mesh.neighbour(face)) sides.push_back(beyond->face);
    }
    return sides;
}

PlaneWave checked(PlaneWave wave) {
    const Vector direction = unit_vector(wave.direction, "the plane wave's direction");
    if (std::abs(unit_vector(wave.e, "the plane wave's field").dot(direction)) > 1e-3)
        throw InputError("the plane wave's field must be at right angles to its direction");
    wave.direction = point_of(direction);
    wave.e = point_of(vector_of(wave.e) - direction.dot(vector_of(wave.e)) * direction);
    return wave;
}

// Fields repeat across a periodic boundary without delay, so a wave must not travel along the period.
void check_periods(const mesh::Tetrahedra& mesh, std::span<const Face> sides, const Vector& direction) {
    const auto centre = [&](Face face) {
        return vector_of(mesh.position({face.cell, mesh::in_cell(face.face, {1.0 / 3, 1.0 / 3, 1.0 / 3})}));
    };
    for (const Face side : sides) {
        for (Face face{side.cell, 0}; face.face < 4; ++face.face) {
            const auto beyond = mesh.neighbour(face);
            if (!beyond || corners_of(mesh, face) == corners_of(mesh, beyond->face)) continue;
            if (std::abs((centre(face) - centre(beyond->face)).normalized().dot(direction)) > grazing)
                throw InputError("a plane wave must travel at right angles to the periods of the boundaries it meets");
        }
    }
}

std::vector<bool> default_total(const mesh::Tetrahedra& mesh, std::span<const Face> faces, const Vector& direction) {
    if (is_closed(mesh, faces)) return inside_of(mesh, faces);
    auto total = divide(mesh, faces);
    if (!total) throw InputError("the plane wave's surface must be closed, or reach right across the mesh");
    double entering = 0;
    double area = 0;
    for (const Face face : faces) {
        const Vector outward = straight_area(mesh, face);
        entering += ((*total)[face.cell] ? -1 : 1) * outward.dot(direction);
        area += outward.norm();
    }
    if (std::abs(entering) < grazing * area)
        throw InputError("the plane wave travels into neither side of its surface; name the total field's volumes");
    if (entering < 0) total->flip();
    return *total;
}

std::vector<bool> given_total(const Coupling& coupling, std::span<const Face> faces, std::span<const Index> cells) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    std::vector<bool> total(mesh.size());
    for (const Index cell : cells) total.at(cell) = true;
    std::set<Face> rim;
    for (const Index cell : cells) {
        for (Face face{cell, 0}; face.face < 4; ++face.face) {
            if (coupling.boundary(face) == nullptr && !total[mesh.neighbour(face)->face.cell]) rim.insert(face);
        }
    }
    const auto on_rim = [&](Face face) { return rim.contains(face) || rim.contains(mesh.neighbour(face)->face); };
    if (rim.size() != faces.size() || !std::ranges::all_of(faces, on_rim))
        throw InputError("the plane wave's surface must be where the total field's volumes meet the others");
    return total;
}

std::vector<bool> total_field(const Coupling& coupling, std::span<const Face> faces, const Vector& direction,
                              std::span<const Index> total_cells) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    if (std::ranges::all_of(faces, [&](Face face) { return coupling.boundary(face) == nullptr; }))
        return total_cells.empty() ? default_total(mesh, faces, direction) : given_total(coupling, faces, total_cells);
    const auto is_open = [&](Face face) {
        return coupling.boundary(face) != nullptr && coupling.boundary(face)->kind == Boundary::Kind::open;
    };
    if (!std::ranges::all_of(faces, is_open))
        throw InputError("a plane wave needs faces that are all on absorbing boundaries, or all between cells");
    if (!total_cells.empty()) throw InputError("a plane wave on a boundary has the total field in all volumes");
    const auto enters = [&](Face face) { return straight_area(mesh, face).normalized().dot(direction) < -grazing; };
    if (std::ranges::none_of(both_sides(mesh, faces), enters))
        throw InputError("the plane wave's direction leads into the mesh at none of its faces");
    std::vector<bool> everywhere(mesh.size(), true);
    return everywhere;
}

Point first_reached(const mesh::Tetrahedra& mesh, std::span<const Face> faces, const Vector& direction) {
    const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2 * max_order);
    Vector first = vector_of(corners_of(mesh, faces.front())[0]);
    const auto consider = [&](const Vector& point) {
        if ((point - first).dot(direction) < 0) first = point;
    };
    for (const Face face : faces) {
        for (const Point& corner : corners_of(mesh, face)) consider(vector_of(corner));
        if (!mesh.curved(face.cell)) continue;
        for (const FacePoint& point : points_on(mesh, face, rule)) consider(point.position);
    }
    return point_of(first);
}

}  // namespace

PointSource dipole(const mesh::Tetrahedra& mesh, const Point& position, const Point& moment, const Signal& signal) {
    const auto location = mesh.locate(position);
    if (!location)
        throw InputError(fmt::format("the dipole at ({:g}) m is outside the mesh", fmt::join(position, ", ")));
    return {*location, moment, signal.value};
}

FaceSource surface_current(const Coupling& coupling, std::span<const Face> faces,
                           std::function<Point(const Point&)> density, const Signal& signal) {
    const std::vector<Face> sides = both_sides(coupling.mesh(), distinct_faces(coupling.mesh(), faces));
    for (const Face face : sides) {
        const Boundary* const wall = coupling.boundary(face);
        if (wall != nullptr && wall->kind == Boundary::Kind::pec) {
            throw InputError(fmt::format("a current on a PEC face, as at {}, radiates nothing; make the face PMC",
                                         coupling.mesh().describe(face.cell)));
        }
    }
    // On PMC the flux has twice the weight, which stands for the current's mirror image.
    const auto jump = [density = std::move(density)](Face, const Point& position, const Point& normal) {
        return Fields{.h = point_of(vector_of(normal).cross(vector_of(density(position))))};
    };
    return {sides, jump, {}, signal.value};
}

double IncidentWave::delay(const Point& position) const {
    return vector_of(wave.direction).dot(vector_of(position) - vector_of(origin)) / speed;
}

Fields IncidentWave::amplitude() const {
    return {wave.e, point_of(vector_of(wave.direction).cross(vector_of(wave.e)) / impedance)};
}

IncidentWave incident_wave(const Coupling& coupling, std::span<const Face> listed, PlaneWave wave,
                           std::span<const Index> total_cells) {
    const mesh::Tetrahedra& mesh = coupling.mesh();
    const std::vector<Face> faces = distinct_faces(mesh, listed);
    const std::vector<Face> sides = both_sides(mesh, faces);
    IncidentWave incident{checked(std::move(wave))};
    const Vector direction = vector_of(incident.wave.direction);
    incident.total = total_field(coupling, faces, direction, total_cells);
    check_periods(mesh, sides, direction);
    if (std::ranges::any_of(sides,
                            [&](Face face) { return incident.total[face.cell] && coupling.in_layer(face.cell); }))
        throw InputError("a plane wave cannot enter inside an absorbing layer");
    const Medium medium = uniform_medium(coupling.model(), cells_at(sides), "a plane wave's surface");
    incident.speed = medium.speed;
    incident.impedance = medium.impedance;
    incident.origin = first_reached(mesh, faces, direction);

    const auto shared = std::make_shared<const IncidentWave>(incident);
    const auto jump = [shared, fields = incident.amplitude()](Face face, const Point&, const Point&) {
        return shared->total[face.cell] ? fields
                                        : Fields{point_of(-vector_of(fields.e)), point_of(-vector_of(fields.h))};
    };
    incident.source = {sides, jump, [shared](const Point& at) { return shared->delay(at); },
                       incident.wave.signal.value};
    return incident;
}

}  // namespace fieldkiln::maxwell
