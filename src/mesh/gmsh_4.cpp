// MSH 4.1: nodes and elements come in blocks, each on one entity, and entities are in groups.
#include <fmt/core.h>

#include "buckets.hpp"
#include "gmsh_reader.hpp"

namespace fieldkiln::mesh {
namespace {

constexpr std::size_t max_groups_of_entity = 256;

std::size_t read_count(Scanner& in, const char* what, std::size_t numbers_each = 1) {
    return in.fitting(in.next<std::uint64_t>(what), numbers_each);
}

int read_dimension(Scanner& in) {
    const int dimension = in.next<int>("a dimension");
    if (dimension < 0 || dimension > 3) in.fail(fmt::format("expected a dimension from 0 to 3, got {}", dimension));
    return dimension;
}

std::vector<int> read_tags(Scanner& in) {
    std::vector<int> tags(read_count(in, "a number of tags"));
    for (int& tag : tags) tag = in.next<int>("a tag");
    return tags;
}

void read_entity(Scanner& in, MeshBuilder& builder, int dimension, bool partitioned, Entities& entities) {
    Entity& entity = entities[{dimension, in.next<int>("an entity's tag")}];
    if (partitioned) {
        entity.from_partitioning = read_dimension(in) != dimension;
        in.next<int>("the tag of an entity's parent");
        read_tags(in);  // its partitions
    }
    for (int i = 0; i < (dimension == 0 ? 3 : 6); ++i) in.skip_real("an entity's bounds");
    const std::vector<int> groups = read_tags(in);
    if (!entity.from_partitioning) {
        for (const int tag : groups) entity.groups.push_back(&builder.group(dimension, tag));
    }
    sort_unique(entity.groups);
    if (entity.groups.size() > max_groups_of_entity)
        in.fail(fmt::format("an entity may be in at most {} groups", max_groups_of_entity));
    if (dimension > 0) read_tags(in);  // its boundary
}

/// Calls `read_block`, which returns how many `things` it read, for each block of a section.
template <class ReadBlock>
void read_blocks(Scanner& in, const char* things, ReadBlock read_block) {
    const std::size_t blocks = read_count(in, "a number of blocks");
    const std::size_t announced = read_count(in, "a total count");
    in.next<std::uint64_t>("the lowest tag");
    in.next<std::uint64_t>("the highest tag");
    std::size_t found = 0;
    for (std::size_t block = 0; block < blocks; ++block) found += read_block();
    if (found != announced) in.fail(fmt::format("the section announces {} {}, but holds {}", announced, things, found));
}

std::size_t read_node_block(Scanner& in, MeshBuilder& builder) {
    const int dimension = read_dimension(in);
    in.next<int>("an entity's tag");
    const int parameters = in.next<int>("0 or 1") == 0 ? 0 : dimension;
    const std::size_t count = read_count(in, "a number of nodes", 4);
    for (std::size_t i = 0; i < count; ++i) builder.name_node(in.next<std::uint64_t>("a node's tag"));
    for (std::size_t i = 0; i < count; ++i) {
        builder.read_position();
        for (int p = 0; p < parameters; ++p) in.skip_real("a parametric coordinate");
        in.end_record();
    }
    return count;
}

/// A file may list no entities, and then has no groups.
const Entity& find_entity(Scanner& in, int dimension, const Entities& entities) {
    static const Entity ungrouped;
    const int tag = in.next<int>("an entity's tag");
    if (entities.empty()) return ungrouped;
    const auto found = entities.find({dimension, tag});
    if (found == entities.end())
        in.fail(fmt::format("elements lie on entity {} of dimension {}, which is not defined", tag, dimension));
    return found->second;
}

std::size_t read_element_block(Scanner& in, MeshBuilder& builder, const Entities& entities) {
    const int dimension = read_dimension(in);
    const Entity& entity = find_entity(in, dimension, entities);
    const ElementType type = builder.element_type(in.next<int>("an element type"));
    if (type.dimension != dimension)
        in.fail(fmt::format("elements of type {} cannot lie on an entity of dimension {}", type.number, dimension));
    const std::size_t count = read_count(in, "a number of elements", type.nodes + 1);
    Elements dropped;
    Elements& elements = entity.from_partitioning || count == 0 ? dropped : builder.elements_for(type, count);
    const std::size_t first = elements.size();
    for (std::size_t i = 0; i < count; ++i)
        builder.read_element<std::uint64_t>(elements, type, in.next<std::uint64_t>("an element's tag"));
    if (entity.from_partitioning) return count;
    for (Group* group : entity.groups) {
        for (std::size_t i = 0; i < count; ++i) group->elements.push_back(static_cast<Index>(first + i));
    }
    return count;
}

}  // namespace

void read_entities_4(Scanner& in, MeshBuilder& builder, bool partitioned, Entities& entities) {
    std::vector<int> ghosts;
    if (partitioned) {
        in.next<std::uint64_t>("the number of partitions");
        ghosts.resize(read_count(in, "the number of ghost entities", 2));
        for (int& tag : ghosts) {
            tag = in.next<int>("a ghost entity's tag");
            in.next<int>("a partition");
        }
    }
    std::array<std::size_t, 4> counts{};
    for (std::size_t& count : counts) count = read_count(in, "a number of entities");
    int highest = 0;
    for (int dimension = 0; dimension < 4; ++dimension) {
        for (std::size_t i = 0; i < counts[dimension]; ++i) read_entity(in, builder, dimension, partitioned, entities);
        if (counts[dimension] > 0) highest = dimension;
    }
    for (const int tag : ghosts) entities[{highest, tag}].from_partitioning = true;
}

void read_nodes_4(Scanner& in, MeshBuilder& builder) {
    read_blocks(in, "nodes", [&] { return read_node_block(in, builder); });
}

void read_elements_4(Scanner& in, MeshBuilder& builder, const Entities& entities) {
    read_blocks(in, "elements", [&] { return read_element_block(in, builder, entities); });
}

}  // namespace fieldkiln::mesh
