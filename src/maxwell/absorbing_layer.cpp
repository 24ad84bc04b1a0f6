#include <fieldkiln/maxwell/absorbing_layer.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

using Box = Eigen::AlignedBox3d;

// What lies beyond one side of the inner box.
struct Slab {
    int axis = 0;
    double outward = 1;
    double start = 0;
    double thickness = 0;
    double speed = 0;  // the highest: the rates must not vary along the slab, and slower waves are absorbed more

    [[nodiscard]] double depth(const Vector& position) const { return outward * (position[axis] - start); }
};

Box box_of(const mesh::Tetrahedra& mesh, Index cell) {
    Box box;
    for (const Point& vertex : mesh.vertices(cell)) box.extend(vector_of(vertex));
    return box;
}

Box inner_box(const mesh::Tetrahedra& mesh, std::span<const Index> sorted_cells) {
    Box box;
    for (Index cell = 0; cell < mesh.size(); ++cell) {
        if (!std::ranges::binary_search(sorted_cells, cell)) box.extend(box_of(mesh, cell));
    }
    if (sorted_cells.empty() || box.isEmpty())
        throw InputError("an absorbing layer needs some of the mesh's cells, but not all");
    return box;
}

bool reaches_into(const mesh::Tetrahedra& mesh, Index cell, const Box& box) {
    const auto inside = [&](const Point& point) { return box.contains(vector_of(point)); };
    return inside(mesh.position({cell, {0.25, 0.25, 0.25, 0.25}})) || std::ranges::any_of(mesh.vertices(cell), inside);
}

std::vector<Slab> slabs_of(const Model& model, std::span<const Index> sorted_cells) {
    const Box inner = inner_box(*model.mesh, sorted_cells);
    std::vector<Slab> slabs;
    for (int axis = 0; axis < 3; ++axis) {
        slabs.push_back({axis, -1, inner.min()[axis]});
        slabs.push_back({axis, 1, inner.max()[axis]});
    }
    for (const Index cell : sorted_cells) {
        const Box box = box_of(*model.mesh, cell);
        const double rounding = 1e-4 * box.diagonal().norm();
        if (reaches_into(*model.mesh, cell, {inner.min().array() + rounding, inner.max().array() - rounding})) {
            throw InputError(
                fmt::format("an absorbing layer must be slabs along x, y or z round the box of the other "
                            "cells, but {} reaches into that box",
                            model.mesh->describe(cell)));
        }
        for (Slab& slab : slabs) {
            const double depth = std::max(slab.depth(box.min()), slab.depth(box.max()));
            if (depth <= rounding) continue;
            slab.thickness = std::max(slab.thickness, depth);
            slab.speed = std::max(slab.speed, medium_of(model.material(cell)).speed);
        }
    }
    std::erase_if(slabs, [](const Slab& slab) { return slab.thickness == 0; });
    return slabs;
}

}  // namespace

Layer absorbing_layer(const Model& model, std::vector<Index> cells, const LayerProfile& profile) {
    if (!(profile.reflection > 0 && profile.reflection < 1))
        throw InputError(fmt::format("a layer's reflection must be between 0 and 1, not {}", profile.reflection));
    if (!(profile.power >= 0) || !(profile.shift.value_or(0) >= 0))
        throw InputError("a layer's power and shift must not be negative");
    std::ranges::sort(cells);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    for (const Index cell : cells) {
        if (std::ranges::none_of(model.material(cell).poles, [](const Pole& pole) { return pole.strength > 0; }))
            continue;
        throw InputError(
            fmt::format("a Drude or Lorentz pole, as in {}, makes an absorbing layer unstable; end that medium "
                        "before the layer, or at an absorbing boundary",
                        model.mesh->describe(cell)));
    }
    const std::vector<Slab> slabs = slabs_of(model, cells);
    const auto rates = [slabs, profile](const Point& position) {
        Point rate{};
        for (const Slab& slab : slabs) {
            const double share = slab.depth(vector_of(position)) / slab.thickness;
            const double most = -(profile.power + 1) * slab.speed * std::log(profile.reflection) / (2 * slab.thickness);
            if (share > 0) rate[slab.axis] = most * std::pow(share, profile.power);
        }
        return rate;
    };
    double crossing_rate = 0;
    for (const Slab& slab : slabs) crossing_rate = std::max(crossing_rate, slab.speed / slab.thickness);
    return {std::move(cells), rates, profile.shift.value_or(0.01 * crossing_rate)};
}

}  // namespace fieldkiln::maxwell
