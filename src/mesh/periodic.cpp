// Pairing the faces of two sides of a mesh that differ by a translation.
#include <fieldkiln/mesh/tetrahedra.hpp>
#include <fieldkiln/runtime/error.hpp>

#include "buckets.hpp"
#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

constexpr const char* mesh_alike = "the two sides must be meshed alike, as with 'Periodic Surface' in Gmsh";

struct Patch {
    Face face;
    std::array<Point, 3> corners{};  ///< from the lowest corner of the box round its side
    std::array<Point, 3> middles{};  ///< likewise, of the edges opposite
    double tolerance = 0;
    double height = 0;  ///< of its centre along a direction that no mesh lines up with; sorts the patches
};

Patch patch_of(const Tetrahedra& cells, Face face, const Point& origin) {
    constexpr Point direction{0.1859637, 0.3027311, 0.5113052};  // its entries sum to 1
    Patch patch{face};
    for (int i = 0; i < 3; ++i) {
        std::array<double, 3> corner{};
        std::array<double, 3> middle{0.5, 0.5, 0.5};
        corner[i] = 1;
        middle[i] = 0;
        patch.corners[i] = cells.position({face.cell, in_cell(face.face, corner)}) - origin;
        patch.middles[i] = cells.position({face.cell, in_cell(face.face, middle)}) - origin;
        patch.height += dot(direction, patch.corners[i]) / 3;
    }
    const auto& [a, b, c] = patch.corners;
    const auto [low, high] = cells.bounds();
    patch.tolerance = 1e-6 * std::min({norm(a - b), norm(b - c), norm(c - a)}) + rounding_at(low) + rounding_at(high);
    return patch;
}

/// Sorted by height.
std::vector<Patch> patches_of(const Tetrahedra& cells, std::span<const Face> side) {
    std::vector<Face> faces(side.begin(), side.end());
    sort_unique(faces);
    auto box = empty_box;
    for (const Face face : faces) {
        if (cells.neighbour(face)) {
            throw InputError(fmt::format("a periodic face of {} is inside the mesh, or is joined to another already",
                                         cells.describe(face.cell)));
        }
        for (int i = 0; i < 4; ++i) {
            if (i != face.face) enclose(box, cells.vertices(face.cell)[i]);
        }
    }
    std::vector<Patch> patches;
    patches.reserve(faces.size());
    for (const Face face : faces) patches.push_back(patch_of(cells, face, box[0]));
    std::ranges::sort(patches, {}, &Patch::height);
    return patches;
}

std::optional<std::uint8_t> turn_between(const Patch& one, const Patch& other) {
    for (std::uint8_t turn = 0; turn < 6; ++turn) {
        double gap = 0;
        for (int i = 0; i < 3; ++i) {
            gap = std::max({gap, largest_entry(one.corners[i] - other.corners[turns[turn][i]]),
                            largest_entry(one.middles[i] - other.middles[turns[turn][i]])});
        }
        if (gap <= one.tolerance) return turn;
    }
    return std::nullopt;
}

Neighbour partner_of(const Tetrahedra& cells, const Patch& patch, const std::vector<Patch>& others) {
    const auto inwards = [&](Face face) { return cells.straight(face.cell).gradients[face.face]; };
    auto other = std::ranges::lower_bound(others, patch.height - patch.tolerance, {}, &Patch::height);
    for (; other != others.end() && other->height <= patch.height + patch.tolerance; ++other) {
        const auto turn = turn_between(patch, *other);
        if (!turn) continue;
        if (dot(inwards(patch.face), inwards(other->face)) > 0)
            throw InputError("the two sides of a periodic boundary face the same way; name opposite sides");
        return {other->face, *turn};
    }
    throw InputError(fmt::format("a periodic face of {} has no match on the other side; {}",
                                 cells.describe(patch.face.cell), mesh_alike));
}

}  // namespace

void Tetrahedra::join_periodic(std::span<const Face> one, std::span<const Face> other) {
    const std::array sides{patches_of(*this, one), patches_of(*this, other)};
    if (sides[0].size() != sides[1].size()) {
        throw InputError(fmt::format("one side of a periodic boundary has {} faces and the other {}; {}",
                                     sides[0].size(), sides[1].size(), mesh_alike));
    }
    std::vector<std::pair<Face, Neighbour>> pairs;
    for (int side = 0; side < 2; ++side) {
        for (const Patch& patch : sides[side])
            pairs.emplace_back(patch.face, partner_of(*this, patch, sides[1 - side]));
    }
    for (const auto& [face, partner] : pairs)
        links_[face.cell][face.face] = {partner.face.cell, partner.face.face, partner.turn};
}

}  // namespace fieldkiln::mesh
