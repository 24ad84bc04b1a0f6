#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fieldkiln/mesh/shape.hpp>
#include <utility>

#include "gmsh_reader.hpp"

namespace fieldkiln::mesh {
namespace {

/// Gmsh's numbers for the first and the second order of each Shape.
constexpr std::array<std::array<int, 2>, 6> type_numbers{{{15, 15}, {1, 8}, {2, 9}, {3, 10}, {4, 11}, {5, 12}}};

const char* why_unsupported(int number) {
    switch (number) {
        case 6:
        case 13:
        case 18: return "prisms are not supported; mesh without Recombine";
        case 7:
        case 14:
        case 19: return "pyramids are not supported; mesh without Recombine";
        case 16:
        case 17: return "incomplete second order is not supported; set Mesh.SecondOrderIncomplete = 0";
        default:
            return number >= 20 && number <= 140 ? "orders above 2 are not supported; mesh with -order 1 or -order 2"
                                                 : "Gmsh has no such type";
    }
}

}  // namespace

void MeshBuilder::name_node(std::uint64_t tag) {
    if (named_ == max_count) in_.fail(fmt::format("a mesh may have at most {} nodes", max_count));
    bool is_new = false;
    if (tag < in_.size() / sizeof(Index)) {  // so that the table is no larger than the file
        if (tag >= low_tags_.size()) low_tags_.resize(tag + 1, unnamed);
        is_new = std::exchange(low_tags_[tag], named_) == unnamed;
    } else {
        is_new = high_tags_.emplace(tag, named_).second;
    }
    if (!is_new) in_.fail(fmt::format("node {} is defined twice", tag));
    ++named_;
}

Index MeshBuilder::node_of_high_tag(std::uint64_t tag) const {
    const auto found = high_tags_.find(tag);
    if (found == high_tags_.end()) in_.fail(fmt::format("an element uses node {}, which is not defined", tag));
    return found->second;
}

void MeshBuilder::read_position() {
    constexpr double farthest = 1e50;  // whose powers do not overflow
    for (double& coordinate : mesh_.nodes.emplace_back()) {
        const auto given = in_.next<double>("a coordinate");
        if (!(std::abs(given) <= farthest))
            in_.fail(fmt::format("a coordinate is {}; it must be finite and at most {} in size", given, farthest));
        coordinate = given * unit_;
    }
}

ElementType MeshBuilder::element_type(int number) const {
    for (std::size_t i = 0; i < type_numbers.size(); ++i) {
        const auto shape = static_cast<Shape>(i);
        for (const int order : {1, 2}) {
            if (type_numbers[i][order - 1] == number)
                return {number, shape, order, dimension_of(shape), node_count(shape, order)};
        }
    }
    in_.fail(fmt::format("element type {}: {}", number, why_unsupported(number)));
}

Elements& MeshBuilder::elements_for(const ElementType& type, std::size_t more) {
    Elements& elements = mesh_.elements[type.dimension];
    if (elements.size() == 0) {
        elements.shape = type.shape;
        elements.order = type.order;
    }
    if (elements.shape != type.shape) {
        in_.fail(fmt::format("the mesh mixes {} and {}, which is not supported; recombine all of it or none",
                             plural_name(elements.shape), plural_name(type.shape)));
    }
    if (elements.order != type.order)
        in_.fail(fmt::format("the mesh mixes {} of first and second order", plural_name(type.shape)));
    if (elements.size() + more > max_count)
        in_.fail(fmt::format("a mesh may have at most {} {}", max_count, plural_name(type.shape)));
    if (elements.size() + more > elements.tags.capacity()) {
        elements.tags.reserve(2 * elements.size() + more);
        elements.nodes.reserve(elements.tags.capacity() * type.nodes);
    }
    return elements;
}

Group& MeshBuilder::group(int dimension, int tag) {
    if (dimension < 0 || dimension > 3 || tag == INT_MIN)
        in_.fail(fmt::format("no group can have dimension {} and tag {}", dimension, tag));
    tag = std::abs(tag);
    return groups_.try_emplace({dimension, tag}, Group{dimension, tag}).first->second;
}

Mesh MeshBuilder::finish() && {
    for (auto& entry : groups_) mesh_.groups.push_back(std::move(entry.second));
    return std::move(mesh_);
}

}  // namespace fieldkiln::mesh
