// A mesh of tetrahedra as a solver needs it: in locality order, with neighbours and geometry.
#pragma once

#include <optional>
#include <span>

#include <fieldkiln/mesh/mesh.hpp>

namespace fieldkiln::mesh {

using Barycentric = std::array<double, 4>;
/// [row][column]
using Matrix3 = std::array<Point, 3>;

/// Face f of a cell is opposite its vertex f, and lists the other three in ascending order.
struct Face {
    Index cell = 0;
    std::uint8_t face = 0;

    auto operator<=>(const Face&) const = default;  // NOLINT(modernize-use-nullptr): the 0 that <=> compares with
};

/// The ways in which two faces can meet: vertex i of one is vertex `turns[turn][i]` of the other.
inline constexpr std::array<std::array<int, 3>, 6> turns{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

struct Neighbour {
    Face face;
    std::uint8_t turn = 0;  ///< 0 except across a periodic boundary
};

struct Location {
    Index cell = 0;
    Barycentric at{};
};

/// The tetrahedron through a cell's four vertices.
struct StraightCell {
    std::array<Point, 4> gradients;  ///< of the barycentric coordinates; that of f points inwards from face f
    double volume = 0;               ///< positive
};

/// The vertices that the edges of a cell join.
inline constexpr std::array<std::array<int, 2>, 6> edges{{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};

/// Cells follow a space-filling curve. Each lists its vertices in the order of their numbers, so it may have either
/// handedness, and two cells list a shared face alike.
class Tetrahedra {
public:
    /// Throws InputError, naming the element, for no tetrahedra, a flat or tangled cell, cells that overlap or touch
    /// without sharing nodes, or a triangle of a group that is no face of a cell.
    explicit Tetrahedra(Mesh mesh);

    [[nodiscard]] std::size_t size() const noexcept { return cells_.size(); }
    /// The cell's number in the file.
    [[nodiscard]] std::uint64_t tag(Index cell) const { return tags_[cell]; }
    /// "element 17 at (0.1, 0.2, 0.3) m"
    [[nodiscard]] std::string describe(Index cell) const;
    [[nodiscard]] std::optional<Neighbour> neighbour(Face face) const {
        const Link link = links_[face.cell][face.face];
        if (link.cell == Link::outside) return std::nullopt;
        return Neighbour{{link.cell, static_cast<std::uint8_t>(link.face)}, static_cast<std::uint8_t>(link.turn)};
    }
    /// The lowest and the highest corner of the box round all nodes of cells.
    [[nodiscard]] std::array<Point, 2> bounds() const { return bounds_; }
    /// The distance between those corners.
    [[nodiscard]] double diagonal() const;

    [[nodiscard]] std::array<Point, 4> vertices(Index cell) const {
        const auto& [a, b, c, d] = cells_[cell];
        return {nodes_[a], nodes_[b], nodes_[c], nodes_[d]};
    }
    [[nodiscard]] StraightCell straight(Index cell) const;
    /// False for a ten-node cell whose edges are straight to rounding.
    [[nodiscard]] bool curved(Index cell) const { return !bulge_index_.empty() && bulge_index_[cell] != none; }
    /// How far the middle of each of `edges` lies from that of its chord.
    [[nodiscard]] std::array<Point, 6> bulges(Index cell) const;
    /// sum_i at_i vertex_i + sum_edges 4 at_i at_j bulge
    [[nodiscard]] Point position(const Location& location) const;
    /// The derivative of the position in the cell by that in its straight cell. Its determinant is positive.
    [[nodiscard]] Matrix3 deformation(const Location& location) const;
    /// The outward normal of `face` at a point of it, times the area that the face would have if it were stretched
    /// everywhere as it is there.
    [[nodiscard]] Point area_normal(Face face, const Barycentric& at) const;
    /// The cell that holds a point, curvature included.
    [[nodiscard]] std::optional<Location> locate(const Point& point) const;
    /// All of them, for a point on a face, an edge or a vertex.
    [[nodiscard]] std::vector<Location> locate_all(const Point& point) const;

    /// Of volumes and surfaces that have elements, with their `elements` emptied.
    [[nodiscard]] const std::vector<Group>& groups() const noexcept { return groups_; }
    /// Of `groups()[group]`, ascending. A face between two cells is listed from one side only.
    [[nodiscard]] const std::vector<Index>& cells_of(std::size_t group) const { return group_cells_.at(group); }
    [[nodiscard]] const std::vector<Face>& faces_of(std::size_t group) const { return group_faces_.at(group); }

    /// Makes neighbours of two sets of outer faces, one a translation of the other. Throws InputError if it is not.
    void join_periodic(std::span<const Face> one, std::span<const Face> other);

private:
    static constexpr Index none = UINT32_MAX;
    /// The lowest and the highest corner.
    using Box = std::array<Point, 2>;
    /// A Neighbour in four bytes.
    struct Link {
        static constexpr Index outside = (1U << 27) - 1;
        static_assert(max_count < outside);
        Index cell : 27 = outside;
        Index face : 2 = 0;
        Index turn : 3 = 0;
    };
    class FaceTable;

    /// Returns each node's number here, or `none` if it is no vertex.
    std::vector<Index> take_cells(const Mesh& mesh, const std::vector<Index>& order);
    void take_bulges(const Mesh& mesh, const std::vector<Index>& order, const std::vector<Index>& vertex_of_node);
    void take_volume_groups(const Mesh& mesh, const std::vector<Index>& order);
    void take_surface_groups(const Mesh& mesh, const std::vector<Index>& vertex_of_node, const FaceTable& faces);
    /// Returns 1 for each right-handed cell, and 0 for the others.
    [[nodiscard]] std::vector<std::uint8_t> check_cells() const;
    void join(std::span<const Face> meeting, const std::vector<std::uint8_t>& handedness);
    void build_boxes();
    void check_outer_faces() const;
    [[nodiscard]] std::vector<Index> cells_near(const Point& point) const;

    std::vector<Point> nodes_;  ///< the vertices, in order of first use
    std::vector<std::array<Index, 4>> cells_;
    std::vector<std::uint64_t> tags_;
    std::vector<std::array<Link, 4>> links_;
    std::vector<Index> bulge_index_;  ///< by cell; empty in a mesh of first order
    std::vector<std::array<Point, 6>> bulges_;
    Box bounds_{};
    std::vector<std::vector<Box>> boxes_;  ///< round runs of cells, then level by level round runs of boxes
    std::vector<Group> groups_;
    std::vector<std::vector<Index>> group_cells_;
    std::vector<std::vector<Face>> group_faces_;
};

/// The point of a cell that is at `on_face` in one of its faces.
[[nodiscard]] constexpr Barycentric in_cell(int face, const std::array<double, 3>& on_face) {
    Barycentric at{};
    for (int i = 0; i < 3; ++i) at[i + (i >= face ? 1 : 0)] = on_face[i];
    return at;
}

}  // namespace fieldkiln::mesh
