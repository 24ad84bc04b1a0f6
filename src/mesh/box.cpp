#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/mesh/mesh.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <numeric>

namespace fieldkiln::mesh {
namespace {

using Counts = std::array<std::size_t, 3>;

/// Calls `visit` with every triple from `first` up to, but without, `end`.
template <class Visit>
void for_each_between(const Counts& first, const Counts& end, Visit visit) {
    for (std::size_t z = first[2]; z < end[2]; ++z) {
        for (std::size_t y = first[1]; y < end[1]; ++y) {
            for (std::size_t x = first[0]; x < end[0]; ++x) visit(Counts{x, y, z});
        }
    }
}

/// Kuhn's simplices: one for each order in which a path from `corner` can take a step along each of `axes`.
void add_simplices(Elements& elements, Group& group, const Counts& strides, const Counts& corner,
                   std::vector<int>& axes) {
    do {
        std::size_t node = std::inner_product(corner.begin(), corner.end(), strides.begin(), std::size_t{0});
        elements.nodes.push_back(static_cast<Index>(node));
        for (const int axis : axes) elements.nodes.push_back(static_cast<Index>(node += strides[axis]));
        group.elements.push_back(static_cast<Index>(elements.size()));
        elements.tags.push_back(elements.size() + 1);
    } while (std::ranges::next_permutation(axes).found);
}

void check_box(const Counts& bricks, const Point& low, const Point& high) {
    double cells = 6;
    for (int axis = 0; axis < 3; ++axis) {
        if (bricks[axis] == 0 || !(low[axis] < high[axis]) || !std::isfinite(high[axis] - low[axis]))
            throw InputError("a box needs at least one brick and a positive, finite size along each axis");
        cells *= static_cast<double>(bricks[axis]);
    }
    if (cells > max_count)
        throw InputError(fmt::format("the box would have {:.4g} tetrahedra; the limit is {}", cells, max_count));
}

}  // namespace

Mesh box_mesh(const Counts& bricks, const Point& low, const Point& high) {
    check_box(bricks, low, high);
    const Counts points{bricks[0] + 1, bricks[1] + 1, bricks[2] + 1};
    const Counts strides{1, points[0], points[0] * points[1]};
    Mesh mesh;
    for_each_between({}, points, [&](const Counts& at) {
        Point& node = mesh.nodes.emplace_back();
        for (int i = 0; i < 3; ++i)
            node[i] = std::lerp(low[i], high[i], static_cast<double>(at[i]) / static_cast<double>(bricks[i]));
    });

    mesh.elements[2].shape = Shape::triangle;
    for (int side = 0; side < 6; ++side) {
        const int normal = side / 2;
        const bool upper = side % 2 == 1;
        Group& group =
            mesh.groups.emplace_back(Group{2, 11 + side, fmt::format("{}{}", "xyz"[normal], upper ? "max" : "min")});
        std::vector<int> axes{0, 1, 2};
        axes.erase(axes.begin() + normal);
        Counts first{};
        Counts end = bricks;
        first[normal] = upper ? bricks[normal] : 0;
        end[normal] = first[normal] + 1;
        for_each_between(first, end,
                         [&](const Counts& at) { add_simplices(mesh.elements[2], group, strides, at, axes); });
    }

    mesh.elements[3].shape = Shape::tetrahedron;
    Group& group = mesh.groups.emplace_back(Group{3, 1, "box"});
    std::vector<int> axes{0, 1, 2};
    for_each_between({}, bricks, [&](const Counts& at) { add_simplices(mesh.elements[3], group, strides, at, axes); });
    return mesh;
}

}  // namespace fieldkiln::mesh
