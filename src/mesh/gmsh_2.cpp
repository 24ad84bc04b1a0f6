// MSH 2.2: each element carries its own type and one group.
#include <fmt/core.h>

#include <fieldkiln/mesh/shape.hpp>

#include "buckets.hpp"
#include "gmsh_reader.hpp"

namespace fieldkiln::mesh {
namespace {

/// Counts are text in binary files too.
std::size_t read_count_line(Scanner& in, const char* what) {
    const std::size_t count = in.fitting(in.text<std::uint64_t>(what), 2);
    in.end_line();
    return count;
}

/// The first of an element's labels is its group, or 0.
int read_group(Scanner& in, std::size_t labels) {
    const int group = labels > 0 ? in.next<int>("a group's tag") : 0;
    for (std::size_t i = 1; i < labels; ++i) in.next<int>("an element's label");
    return group;
}

/// Reads what follows the tag and type of elements, and remembers the type and group, which seldom change.
class ElementReader {
public:
    ElementReader(Scanner& in, MeshBuilder& builder) : in_(in), builder_(builder) {}

    void read_type() {
        const int number = in_.next<int>("an element type");
        if (number == type_.number && number != 0) return;
        type_ = builder_.element_type(number);
        group_ = nullptr;
    }

    [[nodiscard]] std::size_t read_label_count() { return in_.fitting(in_.next<unsigned>("a number of labels"), 1); }

    template <class Tag>
    void read_rest(std::uint64_t tag, std::size_t labels) {
        Elements& elements = builder_.elements_for(type_, 1);
        if (const int group = read_group(in_, labels)) {
            if (group_ == nullptr || group_->tag != group) group_ = &builder_.group(type_.dimension, group);
            group_->elements.push_back(static_cast<Index>(elements.size()));
        }
        builder_.read_element<Tag>(elements, type_, tag);
    }

private:
    Scanner& in_;
    MeshBuilder& builder_;
    ElementType type_;
    Group* group_ = nullptr;
};

/// The n-th number of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t scrambled(std::uint64_t n) {
    std::uint64_t value = (n + 1) * 0x9E3779B97F4A7C15;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}

/// For each element, the first that has the same vertices.
std::vector<Index> first_copies(const Elements& elements) {
    const std::size_t stride = node_count(elements.shape, elements.order);
    const std::size_t vertex_count = node_count(elements.shape, 1);
    const auto vertices = [&](Index element) { return std::span(&elements.nodes[element * stride], vertex_count); };
    std::vector<std::uint64_t> hashes(elements.size());
    for (Index element = 0; element < hashes.size(); ++element) {
        for (const Index vertex : vertices(element)) hashes[element] += scrambled(vertex);
    }
    const std::vector<Index> order = order_of(hashes, 64);
    std::vector<Index> first(elements.size());
    std::iota(first.begin(), first.end(), 0);
    for (std::size_t i = 1; i < order.size(); ++i) {
        const Index element = order[i];
        const Index before = order[i - 1];
        if (hashes[element] == hashes[before] && std::ranges::is_permutation(vertices(element), vertices(before)))
            first[element] = first[before];
    }
    return first;
}

/// Returns the new place of every element.
std::vector<Index> remove_copies(Elements& elements) {
    const std::size_t stride = node_count(elements.shape, elements.order);
    std::vector<Index> place = first_copies(elements);
    Index kept = 0;
    for (Index element = 0; element < place.size(); ++element) {
        if (place[element] != element) {
            place[element] = place[place[element]];
            continue;
        }
        for (std::size_t i = 0; i < stride; ++i)
            elements.nodes[kept * stride + i] = elements.nodes[element * stride + i];
        elements.tags[kept] = elements.tags[element];
        place[element] = kept++;
    }
    elements.tags.resize(kept);
    elements.nodes.resize(kept * stride);
    return place;
}

}  // namespace

void read_nodes_2(Scanner& in, MeshBuilder& builder) {
    for (std::size_t left = read_count_line(in, "the number of nodes"); left > 0; --left) {
        builder.name_node(in.binary() ? in.next<unsigned>("a node's tag") : in.next<std::uint64_t>("a node's tag"));
        builder.read_position();
        in.end_record();
    }
}

void read_elements_2(Scanner& in, MeshBuilder& builder) {
    ElementReader reader(in, builder);
    for (std::size_t left = read_count_line(in, "the number of elements"); left > 0;) {
        if (!in.binary()) {
            const auto tag = in.next<std::uint64_t>("an element's tag");
            reader.read_type();
            reader.read_rest<std::uint64_t>(tag, reader.read_label_count());
            --left;
            continue;
        }
        reader.read_type();
        const auto run = in.next<unsigned>("a number of elements");
        if (run > left) in.fail(fmt::format("a run of {} elements, where only {} are left", run, left));
        const std::size_t labels = reader.read_label_count();
        for (unsigned i = 0; i < run; ++i) reader.read_rest<unsigned>(in.next<unsigned>("an element's tag"), labels);
        left -= run;
    }
}

void merge_repeated_elements(Mesh& mesh) {
    for (int dimension = 0; dimension < 4; ++dimension) {
        if (std::ranges::count(mesh.groups, dimension, &Group::dimension) < 2) continue;
        const std::vector<Index> place = remove_copies(mesh.elements[dimension]);
        for (Group& group : mesh.groups) {
            if (group.dimension != dimension) continue;
            for (Index& element : group.elements) element = place[element];
            sort_unique(group.elements);
        }
    }
}

}  // namespace fieldkiln::mesh
