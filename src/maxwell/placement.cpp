// A probe or a dipole belongs to one cell. Where the fields jump, the mesh's numbering would choose its side.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "face_set.hpp"
#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr double slight = 0.02;  // of a step in a material, or of a dipole across one

/// The faces between cells that a point lies on, from both sides.
std::vector<Face> inner_faces_at(const mesh::Tetrahedra& mesh, const Point& position) {
    const std::vector<mesh::Location> places = mesh.locate_all(position);
    std::vector<Face> faces;
    for (const mesh::Location& place : places) {
        for (Face face{place.cell, 0}; face.face < 4; ++face.face) {
            const auto beyond = mesh.neighbour(face);
            if (beyond && place.at[face.face] < 1e-6 &&
                std::ranges::contains(places, beyond->face.cell, &mesh::Location::cell))
                faces.push_back(face);
        }
    }
    return faces;
}

bool parts_materials(const Model& model, Face face) {
    const Material& own = model.material(face.cell);
    const Material& other = model.material(model.mesh->neighbour(face)->face.cell);
    const auto differ = [](double a, double b) { return std::abs(a - b) > slight * std::max(a, b); };
    return differ(own.eps_r, other.eps_r) || differ(own.mu_r, other.mu_r) || differ(own.sigma, other.sigma) ||
           own.poles != other.poles;
}

void refuse(const Entry& entry, const std::string& place) {
    entry.fail("position", fmt::format("lies on {}, where the fields jump; move it a little to one side", place));
}

std::vector<Face> faces_off_walls(const Entry& entry, const Coupling& coupling) {
    std::vector<Face> faces = inner_faces_at(coupling.mesh(), entry.position("position"));
    if (std::ranges::any_of(faces, [&](Face face) { return coupling.boundary(face) != nullptr; }))
        refuse(entry, "an inner boundary");
    return faces;
}

void check_probe(const Entry& probe, Index cell, const Problem& problem, std::vector<std::string>& warnings) {
    const std::vector<Face> faces = faces_off_walls(probe, *problem.coupling);
    for (const FaceSource& source : problem.runs[0].faces) {
        if (std::ranges::find_first_of(faces, source.faces) != faces.end()) refuse(probe, "the faces of a source");
    }
    if (std::ranges::none_of(faces, [&](Face face) { return parts_materials(problem.coupling->model(), face); }))
        return;
    warnings.push_back(fmt::format("probe '{}' lies between two materials, and reads the normal fields of {}",
                                   probe.choice("name"), problem.mesh().describe(cell)));
}

void check_dipole(const Entry& dipole, const Coupling& coupling) {
    const Vector direction = vector_of(dipole.vector("direction")).normalized();
    for (const Face face : faces_off_walls(dipole, coupling)) {
        const double across = std::abs(direction.dot(straight_area(coupling.mesh(), face).normalized()));
        if (across > slight && parts_materials(coupling.model(), face))
            refuse(dipole, "a face between two materials and points across it");
    }
}

}  // namespace

void check_placement(const Entry& root, const Problem& problem, std::vector<std::string>& warnings) {
    for (const auto& [probe, location] : std::views::zip(root.tables("probe"), problem.watch.probes))
        check_probe(probe, location.cell, problem, warnings);
    for (const Entry& source : root.tables("source")) {
        if (source.choice("kind") == "dipole") check_dipole(source, *problem.coupling);
    }
}

}  // namespace fieldkiln::maxwell
