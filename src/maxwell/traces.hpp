// What the kernels of cl/maxwell/monitors.cl share.
#pragma once

#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/maxwell/solver.hpp>
#include <fieldkiln/maxwell/surface.hpp>
#include <fieldkiln/runtime/kernel.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {

inline constexpr std::size_t row_parts = 32;
inline constexpr std::size_t history_length = 16;

[[nodiscard]] runtime::ProgramSource monitor_source();

/// Two unit tangents of a side's straight face, whose cross product is the surface's normal.
[[nodiscard]] std::array<Vector, 2> tangents_of(const mesh::Tetrahedra& mesh, const Surface::Side& side);

/// [point][node of the face]
[[nodiscard]] Matrix face_values(int order, const mesh::Quadrature<3>& rule);

/// The place of a node's first value in the fields of a Solver.
[[nodiscard]] inline std::uint64_t place_of(int order, CellRange owned, Index cell, std::size_t node) {
    return 6 * ((cell - owned.first) * cell_nodes(order) + node);
}

/// The nodes of the owned faces of surfaces, as the kernels read them.
struct Traces {
    std::vector<Surface::Side> sides;
    std::vector<std::uint64_t> places;
    std::vector<double> frames;

    /// Returns the area that a weight of 1 stands for.
    double add(const Coupling& coupling, CellRange owned, const Surface& surface);
};

template <class T, class From>
[[nodiscard]] runtime::Buffer<T> monitor_table(runtime::Device& device, const std::vector<From>& values) {
    runtime::Buffer<T> buffer(device, "monitor tables", values.size());
    buffer.upload(std::vector<T>(values.begin(), values.end()));
    return buffer;
}

}  // namespace fieldkiln::maxwell
