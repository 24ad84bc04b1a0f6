// What the versions of MSH share: nodes known by their tags, elements of numbered types, and groups.
#pragma once

#include <fieldkiln/mesh/mesh.hpp>
#include <map>
#include <unordered_map>

#include "gmsh_scanner.hpp"

namespace fieldkiln::mesh {

struct ElementType {
    int number = 0;  ///< Gmsh's
    Shape shape = Shape::point;
    int order = 1;
    int dimension = 0;
    std::size_t nodes = 0;
};

/// Gathers a Mesh from the records that a Scanner stands at.
class MeshBuilder {
public:
    MeshBuilder(Scanner& in, double unit) : in_(in), unit_(unit) {}

    /// Gives `tag` to the next node that has none.
    void name_node(std::uint64_t tag);
    void read_position();

    /// Fails for a type that is not supported.
    [[nodiscard]] ElementType element_type(int number) const;
    /// Fails if they hold another type, or have no room for `more`.
    Elements& elements_for(const ElementType& type, std::size_t more);
    /// Reads the tags of an element's nodes, which end its record.
    template <class Tag>
    void read_element(Elements& elements, const ElementType& type, std::uint64_t tag) {
        elements.tags.push_back(tag);
        for (std::size_t i = 0; i < type.nodes; ++i) elements.nodes.push_back(node(in_.next<Tag>("a node's tag")));
        in_.end_record();
    }

    /// Made when first asked for. A tag's sign gives an orientation, and is dropped.
    Group& group(int dimension, int tag);

    [[nodiscard]] Mesh finish() &&;

private:
    static constexpr Index unnamed = UINT32_MAX;

    [[nodiscard]] Index node(std::uint64_t tag) const {
        return tag < low_tags_.size() && low_tags_[tag] != unnamed ? low_tags_[tag] : node_of_high_tag(tag);
    }
    [[nodiscard]] Index node_of_high_tag(std::uint64_t tag) const;

    Scanner& in_;
    double unit_;
    Mesh mesh_;
    Index named_ = 0;
    std::vector<Index> low_tags_;
    std::unordered_map<std::uint64_t, Index> high_tags_;
    std::map<std::pair<int, int>, Group> groups_;
};

/// The sections $Nodes and $Elements of MSH 2.2.
void read_nodes_2(Scanner& in, MeshBuilder& builder);
void read_elements_2(Scanner& in, MeshBuilder& builder);
/// MSH 2.2 repeats an element for each of its groups.
void merge_repeated_elements(Mesh& mesh);

/// A point, curve, surface or volume of MSH 4.1.
struct Entity {
    std::vector<Group*> groups;
    bool from_partitioning = false;  ///< an interface between partitions, or ghost cells: no part of the user's mesh
};

/// By dimension and tag.
using Entities = std::map<std::pair<int, int>, Entity>;

/// The sections $Entities or $PartitionedEntities, $Nodes and $Elements of MSH 4.1.
void read_entities_4(Scanner& in, MeshBuilder& builder, bool partitioned, Entities& entities);
void read_nodes_4(Scanner& in, MeshBuilder& builder);
void read_elements_4(Scanner& in, MeshBuilder& builder, const Entities& entities);

}  // namespace fieldkiln::mesh
