// The faults that keep a set of tetrahedra from being a mesh.
#include <fieldkiln/mesh/tetrahedra.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/parallel.hpp>

#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

/// The deformation at the corners of a part of a cell. Between them it is linear.
using Piece = std::array<Matrix3, 4>;

/// The determinant is a cubic, and no smaller than the least of its Bernstein coefficients.
bool surely_positive(const Piece& piece) {
    std::array<double, 64> sums{};  // by the powers of corners 1 to 3, as digits in base 4
    constexpr std::array<int, 4> digit{0, 1, 4, 16};
    for (int j = 0; j < 4; ++j) {
        for (int k = 0; k < 4; ++k) {
            const Point cofactors = cross(piece[j][1], piece[k][2]);
            for (int i = 0; i < 4; ++i) sums[digit[i] + digit[j] + digit[k]] += dot(piece[i][0], cofactors);
        }
    }
    return std::ranges::all_of(sums, [](double sum) { return sum >= 0; });
}

/// The edge along which the deformation changes most.
std::array<int, 2> steepest_edge(const Piece& piece) {
    return std::ranges::max(edges, {}, [&](const std::array<int, 2>& edge) {
        double change = 0;
        for (int row = 0; row < 3; ++row) change += norm(piece[edge[0]][row] - piece[edge[1]][row]);
        return change;
    });
}

/// Halves pieces until each is surely sound or one has a bad corner. A cell that stays in doubt is all but tangled.
bool is_tangled(const Piece& whole) {
    constexpr double least_determinant = 1e-9;
    constexpr int max_pieces = 100'000;
    std::vector<Piece> pieces{whole};
    for (int tried = 0; !pieces.empty(); ++tried) {
        Piece piece = pieces.back();
        pieces.pop_back();
        const auto sound = [](const Matrix3& m) { return determinant(m[0], m[1], m[2]) > least_determinant; };
        if (tried == max_pieces || !std::ranges::all_of(piece, sound)) return true;
        if (surely_positive(piece)) continue;
        const auto [i, j] = steepest_edge(piece);
        Matrix3 middle{};
        for (int row = 0; row < 3; ++row) middle[row] = 0.5 * (piece[i][row] + piece[j][row]);
        pieces.emplace_back(piece)[i] = middle;
        pieces.emplace_back(piece)[j] = middle;
    }
    return false;
}

/// How far the middles of a face's edges lie from their chords.
std::array<Point, 3> face_bulges(const Tetrahedra& cells, Face face) {
    const std::array<Point, 6> all = cells.bulges(face.cell);
    std::array<Point, 3> found{};
    for (std::size_t edge = 0, next = 0; edge < edges.size(); ++edge) {
        if (edges[edge][0] != face.face && edges[edge][1] != face.face) found[next++] = all[edge];
    }
    return found;
}

}  // namespace

std::vector<std::uint8_t> Tetrahedra::check_cells() const {
    std::vector<std::uint8_t> handedness(size());
    runtime::parallel_for(size(), [&](std::size_t begin, std::size_t end) {
        for (auto cell = static_cast<Index>(begin); cell < end; ++cell) {
            const auto [origin, a, b, c] = vertices(cell);
            const double six_volumes = determinant(a - origin, b - origin, c - origin);
            const double length =
                std::max({largest_entry(a - origin), largest_entry(b - origin), largest_entry(c - origin)});
            if (!(std::abs(six_volumes) > (1e-12 * length + rounding_at(origin)) * length * length))
                throw InputError(describe(cell) + " is flat: its four vertices lie in one plane; mesh it again");
            handedness[cell] = six_volumes > 0 ? 1 : 0;
            if (curved(cell) && is_tangled({deformation({cell, {1, 0, 0, 0}}), deformation({cell, {0, 1, 0, 0}}),
                                            deformation({cell, {0, 0, 1, 0}}), deformation({cell, {0, 0, 0, 1}})})) {
                throw InputError(describe(cell) +
                                 " is tangled: its curved edges turn part of it inside out, so that its Jacobian "
                                 "changes sign; refine the mesh there, or set Mesh.HighOrderOptimize = 2 in Gmsh");
            }
        }
    });
    return handedness;
}

void Tetrahedra::join(std::span<const Face> meeting, const std::vector<std::uint8_t>& handedness) {
    const auto fail = [&](Face one, Face other, const char* problem) {
        throw InputError(fmt::format("{} and {} {}", describe(one.cell), describe(other.cell), problem));
    };
    // Of three cells at a face, two are on one side.
    for (std::size_t j = 1; j < meeting.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            const Face one = meeting[i];
            const Face other = meeting[j];
            if ((handedness[one.cell] + one.face + handedness[other.cell] + other.face) % 2 == 1) continue;
            fail(one, other,
                 cells_[one.cell] == cells_[other.cell] ? "are duplicates: they have the same vertices"
                 : meeting.size() > 2                   ? "overlap at a face that three cells share"
                                                        : "overlap: both lie on one side of the face that they share");
        }
    }
    const Face one = meeting[0];
    const Face other = meeting[1];
    if ((curved(one.cell) || curved(other.cell)) && face_bulges(*this, one) != face_bulges(*this, other))
        fail(one, other, "share the vertices of a face, but not the nodes on its edges");
    links_[one.cell][one.face] = {other.cell, other.face};
    links_[other.cell][other.face] = {one.cell, one.face};
}

// Volumes that were meshed apart would be solved as if walls lay between them.
void Tetrahedra::check_outer_faces() const {
    constexpr std::size_t max_samples = 20'000;
    std::vector<Face> outer;
    for (Index cell = 0; cell < size(); ++cell) {
        for (std::uint8_t face = 0; face < 4; ++face) {
            if (!neighbour({cell, face})) outer.push_back({cell, face});
        }
    }
    const std::size_t samples = std::min(outer.size(), max_samples);
    runtime::parallel_for(samples, [&](std::size_t begin, std::size_t end) {
        for (std::size_t sample = begin; sample < end; ++sample) {
            const auto [cell, face] = outer[sample * outer.size() / samples];
            for (const Location& other : locate_all(position({cell, in_cell(face, {1.0 / 3, 1.0 / 3, 1.0 / 3})}))) {
                if (other.cell == cell) continue;
                throw InputError(
                    fmt::format("{} and {} touch or overlap without sharing nodes; join the volumes in Gmsh with "
                                "BooleanFragments or Coherence",
                                describe(cell), describe(other.cell)));
            }
        }
    });
}

}  // namespace fieldkiln::mesh
