#include "locality.hpp"

#include <bit>
#include <fieldkiln/mesh/shape.hpp>

#include "buckets.hpp"
#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

constexpr int levels = 21;

constexpr unsigned gray(unsigned i) { return i ^ (i >> 1); }
constexpr unsigned rotated(unsigned corner, unsigned by) { return ((corner << by % 3) | (corner >> (3 - by % 3))) & 7; }

/// The curve passes a cube's octants in the order of a Gray code, reflected to start at the corner `entry` and turned
/// to end along `axis` from there (Hamilton, Compact Hilbert indices, 2006). With state = 8 axis + entry, the item
/// 8 state + octant holds 8 times the state within the octant, plus the octant's rank.
constexpr auto transitions = [] {
    std::array<std::uint8_t, 192> table{};
    for (unsigned axis = 0; axis < 3; ++axis) {
        for (unsigned entry = 0; entry < 8; ++entry) {
            for (unsigned rank = 0; rank < 8; ++rank) {
                const unsigned octant = rotated(gray(rank), axis + 1) ^ entry;
                const unsigned inner_entry = rank == 0 ? 0 : gray((rank - 1) & ~1U);
                const unsigned inner_axis = rank == 0 ? 0 : std::countr_one((rank - 1) | 1U);
                const unsigned state = 8 * ((axis + inner_axis + 1) % 3) + (entry ^ rotated(inner_entry, axis + 1));
                table[8 * (8 * axis + entry) + octant] = static_cast<std::uint8_t>(8 * state + rank);
            }
        }
    }
    return table;
}();

/// How far along the curve a point of the unit cube lies.
std::uint64_t hilbert_index(const Point& point) {
    constexpr double side = 1 << levels;
    const auto bits = [&](int axis) {
        return static_cast<unsigned>(std::min(side - 1, std::max(0.0, point[axis] * side)));
    };
    const unsigned x = bits(0);
    const unsigned y = bits(1);
    const unsigned z = bits(2);
    std::uint64_t index = 0;
    unsigned item = 0;
    for (int level = levels - 1; level >= 0; --level) {
        item = transitions[(item & ~7U) | (x >> level & 1) | (y >> level & 1) << 1 | (z >> level & 1) << 2];
        index = index << 3 | (item & 7);
    }
    return index;
}

}  // namespace

std::vector<Index> locality_order(const std::vector<Point>& nodes, const Elements& elements) {
    std::vector<bool> used(nodes.size());
    for (const Index node : elements.nodes) used[node] = true;
    auto box = empty_box;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (used[node]) enclose(box, nodes[node]);
    }
    const std::size_t stride = node_count(elements.shape, elements.order);
    const std::size_t vertices = node_count(elements.shape, 1);
    const double scale = 1 / (largest_entry(box[1] - box[0]) * static_cast<double>(vertices));
    std::vector<std::uint64_t> indices(elements.size());
    runtime::parallel_for(indices.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t element = begin; element < end; ++element) {
            Point sum{};
            for (std::size_t i = 0; i < vertices; ++i) sum += nodes[elements.nodes[element * stride + i]] - box[0];
            indices[element] = hilbert_index(scale * sum);
        }
    });
    const int bucket_bits = std::min(18, static_cast<int>(std::bit_width(indices.size())));
    return Buckets(
               indices.size(), std::size_t{1} << bucket_bits,
               [&](Index element) { return indices[element] >> (3 * levels - bucket_bits); },
               [&](Index element) { return indices[element]; })
        .items();
}

}  // namespace fieldkiln::mesh
