// A mesh as a file describes it: nodes, elements and named groups.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace fieldkiln::mesh {

using Index = std::uint32_t;
using Point = std::array<double, 3>;

/// The most nodes, and the most elements of one dimension, that a mesh may have.
inline constexpr std::size_t max_count = 100'000'000;

enum class Shape { point, line, triangle, quadrangle, tetrahedron, hexahedron };

/// The elements of one dimension, all of one shape and order, each once.
struct Elements {
    Shape shape = Shape::point;
    int order = 1;
    std::vector<Index> nodes;         ///< [element][node], in Gmsh's order
    std::vector<std::uint64_t> tags;  ///< the numbers in the file, for messages

    [[nodiscard]] std::size_t size() const noexcept { return tags.size(); }
};

/// A physical group. Groups may overlap, and those of different dimensions may share a tag.
struct Group {
    int dimension = 0;
    int tag = 0;
    std::string name;             ///< may be empty
    std::vector<Index> elements;  ///< ascending
};

struct Mesh {
    std::vector<Point> nodes;          ///< in metres
    std::array<Elements, 4> elements;  ///< by dimension
    std::vector<Group> groups;         ///< in order of dimension, then of tag
};

/// Reads MSH 2.2 or 4.1, text or binary, whose unit of length is `unit` metres. Throws InputError with the position.
[[nodiscard]] Mesh read_gmsh(const std::filesystem::path& file, double unit = 1);
/// The same for a file's content. Messages call it `name`.
[[nodiscard]] Mesh parse_gmsh(std::string_view bytes, const std::string& name, double unit = 1);

/// Bricks of six tetrahedra each. The volume group is "box" (1); the surface groups are xmin, xmax, ymin, ymax, zmin
/// and zmax (11 to 16). Opposite sides are meshed alike. Throws InputError for more than `max_count` cells.
[[nodiscard]] Mesh box_mesh(const std::array<std::size_t, 3>& bricks, const Point& low, const Point& high);

/// The number of points, length, area or volume of a group's elements, curvature included.
[[nodiscard]] double measure(const Mesh& mesh, const Group& group);

}  // namespace fieldkiln::mesh
