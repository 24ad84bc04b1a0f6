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

/// Moves bit i of 21 to place 3 i.
constexpr std::uint64_t spread(std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
}
static_assert(spread((1 << levels) - 1) == (std::uint64_t{1} << 3 * levels) / 7);

/// Points are taken in batches, so that their waits for memory overlap.
constexpr std::size_t batch = 32;

/// How far along the curve points of the unit cube lie.
std::array<std::uint64_t, batch> hilbert_indices(const std::array<Point, batch>& points) {
    constexpr double side = 1 << levels;
    std::array<std::uint64_t, batch> octants{};  // three bits a level
    for (std::size_t i = 0; i < batch; ++i) {
        for (int axis = 0; axis < 3; ++axis)
            octants[i] |= spread(static_cast<unsigned>(std::min(side - 1, std::max(0.0, points[i][axis] * side))))
                          << axis;
    }
    std::array<std::uint64_t, batch> indices{};
    std::array<unsigned, batch> items{};
    for (int level = levels - 1; level >= 0; --level) {
        for (std::size_t i = 0; i < batch; ++i) {
            items[i] = transitions[(items[i] & ~7U) | (octants[i] >> 3 * level & 7)];
            indices[i] = indices[i] << 3 | (items[i] & 7);
        }
    }
    return indices;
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
        for (std::size_t first = begin; first < end; first += batch) {
            const std::size_t count = std::min(batch, end - first);
            std::array<Point, batch> centres{};
            for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
                for (std::size_t i = 0; i < count; ++i)
                    centres[i] += scale * (nodes[elements.nodes[(first + i) * stride + vertex]] - box[0]);
            }
            std::copy_n(hilbert_indices(centres).begin(), count, &indices[first]);
        }
    });
    return order_of(indices, 3 * levels);
}

}  // namespace fieldkiln::mesh
