// From a Mesh to cells in locality order, with their neighbours and groups.
#include <fieldkiln/mesh/tetrahedra.hpp>

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <fieldkiln/mesh/shape.hpp>
#include <fieldkiln/runtime/error.hpp>

#include "face_table.hpp"
#include "locality.hpp"
#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

/// Where Gmsh lists the node between two vertices of a tetrahedron.
constexpr std::array<std::array<int, 4>, 4> edge_node{{{0, 4, 6, 7}, {4, 1, 5, 9}, {6, 5, 2, 8}, {7, 9, 8, 3}}};

void require_tetrahedra(const Elements& volumes) {
    if (volumes.size() == 0) {
        throw InputError(
            "the mesh has no volume cells; mesh it in three dimensions ('gmsh -3') and, if it has physical groups, "
            "put every volume in one");
    }
    if (volumes.shape != Shape::tetrahedron)
        throw InputError(fmt::format("the mesh is of {}, but tetrahedra are needed", plural_name(volumes.shape)));
}

/// Zero if the edge is straight to rounding. The cells round an edge all get the same answer.
Point bulge_of(const Point& from, const Point& middle, const Point& to) {
    const Point bulge = 0.5 * ((middle - from) + (middle - to));
    return largest_entry(bulge) <= 1e-9 * largest_entry(to - from) + rounding_at(middle) ? Point{} : bulge;
}

Group without_elements(const Group& group) { return {group.dimension, group.tag, group.name}; }

}  // namespace

Tetrahedra::Tetrahedra(Mesh mesh) {
    require_tetrahedra(mesh.elements[3]);
    const std::vector<Index> order = locality_order(mesh.nodes, mesh.elements[3]);
    const std::vector<Index> vertex_of_node = take_cells(mesh, order);
    if (mesh.elements[3].order == 2) take_bulges(mesh, order, vertex_of_node);
    mesh.elements[3] = {};

    const std::vector<std::uint8_t> handedness = check_cells();
    const FaceTable faces(cells_, nodes_.size());
    links_.resize(size());
    faces.for_each_meeting([&](std::span<const Face> meeting) { join(meeting, handedness); });
    build_boxes();
    check_outer_faces();

    take_surface_groups(mesh, vertex_of_node, faces);
    take_volume_groups(mesh, order);
}

std::vector<Index> Tetrahedra::take_cells(const Mesh& mesh, const std::vector<Index>& order) {
    const Elements& elements = mesh.elements[3];
    const std::size_t stride = node_count(elements.shape, elements.order);
    cells_.resize(order.size());
    tags_.resize(order.size());
    runtime::parallel_for(size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t cell = begin; cell < end; ++cell) {
            std::copy_n(&elements.nodes[order[cell] * stride], 4, cells_[cell].begin());
            tags_[cell] = elements.tags[order[cell]];
        }
    });
    std::vector<Index> vertex_of_node(mesh.nodes.size(), none);
    bounds_ = empty_box;
    for (auto& cell : cells_) {
        for (Index& node : cell) {
            if (vertex_of_node[node] == none) {
                vertex_of_node[node] = static_cast<Index>(nodes_.size());
                enclose(bounds_, nodes_.emplace_back(mesh.nodes[node]));
            }
            node = vertex_of_node[node];
        }
        // A sorting network, which has no branches to mispredict.
        for (const auto& [low, high] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}) {
            const Index first = cell[low];
            cell[low] = std::min(first, cell[high]);
            cell[high] = std::max(first, cell[high]);
        }
    }
    return vertex_of_node;
}

void Tetrahedra::take_bulges(const Mesh& mesh, const std::vector<Index>& order,
                             const std::vector<Index>& vertex_of_node) {
    bulge_index_.assign(size(), none);
    for (Index cell = 0; cell < size(); ++cell) {
        const Index* nodes = &mesh.elements[3].nodes[std::size_t{order[cell]} * 10];
        std::array<int, 4> listed{0, 1, 2, 3};
        std::ranges::sort(listed, {}, [&](int vertex) { return vertex_of_node[nodes[vertex]]; });
        const std::array<Point, 4> corners = vertices(cell);
        std::array<Point, 6> bulges{};
        for (std::size_t edge = 0; edge < edges.size(); ++edge) {
            const auto [i, j] = edges[edge];
            const Point& middle = mesh.nodes[nodes[edge_node[listed[i]][listed[j]]]];
            bulges[edge] = bulge_of(corners[i], middle, corners[j]);
            enclose(bounds_, middle);
        }
        if (bulges == std::array<Point, 6>{}) continue;
        bulge_index_[cell] = static_cast<Index>(bulges_.size());
        bulges_.push_back(bulges);
    }
}

double Tetrahedra::diagonal() const { return norm(bounds_[1] - bounds_[0]); }

void Tetrahedra::take_surface_groups(const Mesh& mesh, const std::vector<Index>& vertex_of_node,
                                     const FaceTable& faces) {
    const Elements& elements = mesh.elements[2];
    const std::size_t stride = node_count(elements.shape, elements.order);
    for (const Group& group : mesh.groups) {
        if (group.dimension != 2 || group.elements.empty()) continue;
        groups_.push_back(without_elements(group));
        group_cells_.emplace_back();
        std::vector<Face>& members = group_faces_.emplace_back();
        for (const Index element : group.elements) {
            const Index* nodes = &elements.nodes[element * stride];
            const auto face =
                faces.find({vertex_of_node[nodes[0]], vertex_of_node[nodes[1]], vertex_of_node[nodes[2]]});
            if (!face || elements.shape != Shape::triangle) {
                throw InputError(fmt::format(
                    "element {} at {}, of surface group '{}' ({}), is no face of a tetrahedron; put every volume in a "
                    "physical group, and join the surface to its volume with BooleanFragments or 'In Volume'",
                    elements.tags[element], format_point(mesh.nodes[nodes[0]]), group.name, group.tag));
            }
            members.push_back(*face);
        }
        sort_unique(members);
    }
}

void Tetrahedra::take_volume_groups(const Mesh& mesh, const std::vector<Index>& order) {
    std::vector<Index> cell_of(size());
    for (Index cell = 0; cell < size(); ++cell) cell_of[order[cell]] = cell;
    for (const Group& group : mesh.groups) {
        if (group.dimension != 3 || group.elements.empty()) continue;
        groups_.push_back(without_elements(group));
        group_faces_.emplace_back();
        std::vector<Index>& members = group_cells_.emplace_back();
        members.reserve(group.elements.size());
        for (const Index element : group.elements) members.push_back(cell_of[element]);
        boost::sort::spreadsort::integer_sort(members.begin(), members.end());
    }
}

std::string Tetrahedra::describe(Index cell) const {
    return fmt::format("element {} at {}", tag(cell), format_point(position({cell, {0.25, 0.25, 0.25, 0.25}})));
}

}  // namespace fieldkiln::mesh
