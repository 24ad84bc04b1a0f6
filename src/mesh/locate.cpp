// Finding the cell that holds a point, through boxes round runs of consecutive cells.
#include <fieldkiln/mesh/tetrahedra.hpp>
#include <fieldkiln/runtime/parallel.hpp>

#include "vectors.hpp"

namespace fieldkiln::mesh {
namespace {

constexpr std::size_t run_length = 8;
/// How far outside a cell a point may be, as a part of the cell's size.
constexpr double tolerance = 1e-9;

std::size_t runs_in(std::size_t count) { return (count + run_length - 1) / run_length; }

/// A curved cell lies within the hull of its Bezier control points.
void enclose_cell(std::array<Point, 2>& box, const Tetrahedra& cells, Index cell) {
    const std::array<Point, 4> corners = cells.vertices(cell);
    for (const Point& corner : corners) enclose(box, corner);
    if (!cells.curved(cell)) return;
    const std::array<Point, 6> bulges = cells.bulges(cell);
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
        enclose(box, 0.5 * (corners[edges[edge][0]] + corners[edges[edge][1]]) + 2 * bulges[edge]);
}

bool holds(const std::array<Point, 2>& box, const Point& point) {
    const double margin = 4 * (tolerance * largest_entry(box[1] - box[0]) + rounding_at(box[0]));
    for (int i = 0; i < 3; ++i) {
        if (!(point[i] >= box[0][i] - margin && point[i] <= box[1][i] + margin)) return false;
    }
    return true;
}

/// The nearby point whose coordinates are all at least `-margin`.
Barycentric clamped(Barycentric at, double margin) {
    double sum = 0;
    for (double& coordinate : at) sum += coordinate = std::max(coordinate, -margin);
    for (double& coordinate : at) coordinate /= sum;
    return at;
}

/// Newton's method from `at`, kept close to the cell, where the map is one to one. A straight cell takes one step.
std::optional<Barycentric> invert(const Tetrahedra& cells, Index cell, const Point& point, Barycentric at) {
    constexpr int max_steps = 30;
    const std::array<Point, 4> gradients = cells.straight(cell).gradients;
    for (int step = 0; step < max_steps; ++step) {
        const Point miss = point - cells.position({cell, at});
        const auto [x, y, z] = cells.deformation({cell, at});
        const Point move =
            1 / determinant(x, y, z) * (miss[0] * cross(y, z) + miss[1] * cross(z, x) + miss[2] * cross(x, y));
        bool settled = true;
        bool inside = true;
        for (int i = 0; i < 4; ++i) {
            const double slack = tolerance + rounding_at(point) * norm(gradients[i]);
            const double change = dot(gradients[i], move);
            at[i] += change;
            settled = settled && std::abs(change) <= slack;
            inside = inside && at[i] >= -slack;
        }
        if (settled || !cells.curved(cell)) return inside ? std::optional(at) : std::nullopt;
        at = clamped(at, 1e-3);
    }
    return std::nullopt;
}

/// Tries the centre first. A strongly curved cell may need a start near one of its vertices.
std::optional<Barycentric> find_in(const Tetrahedra& cells, Index cell, const Point& point, bool thoroughly) {
    auto box = empty_box;
    enclose_cell(box, cells, cell);
    if (!holds(box, point)) return std::nullopt;
    if (!thoroughly) return invert(cells, cell, point, {0.25, 0.25, 0.25, 0.25});
    for (int vertex = 0; vertex < 4 && cells.curved(cell); ++vertex) {
        Barycentric start{0.05, 0.05, 0.05, 0.05};
        start[vertex] = 0.85;
        if (const auto at = invert(cells, cell, point, start)) return at;
    }
    return std::nullopt;
}

}  // namespace

void Tetrahedra::build_boxes() {
    boxes_.emplace_back(runs_in(size()), empty_box);
    runtime::parallel_for(boxes_[0].size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t cell = begin * run_length; cell < std::min(end * run_length, size()); ++cell)
            enclose_cell(boxes_[0][cell / run_length], *this, static_cast<Index>(cell));
    });
    while (boxes_.back().size() > 1) {
        std::vector<Box> level(runs_in(boxes_.back().size()), empty_box);
        for (std::size_t i = 0; i < boxes_.back().size(); ++i) {
            for (const Point& corner : boxes_.back()[i]) enclose(level[i / run_length], corner);
        }
        boxes_.push_back(std::move(level));
    }
}

std::vector<Index> Tetrahedra::cells_near(const Point& point) const {
    std::vector<Index> near{0};
    std::vector<Index> within;
    for (std::size_t level = boxes_.size(); level-- > 0;) {
        const std::size_t below = level == 0 ? size() : boxes_[level - 1].size();
        within.clear();
        for (const Index box : near) {
            if (!holds(boxes_[level][box], point)) continue;
            for (std::size_t i = box * run_length; i < std::min((box + 1) * run_length, below); ++i)
                within.push_back(static_cast<Index>(i));
        }
        near.swap(within);
    }
    return near;
}

std::optional<Location> Tetrahedra::locate(const Point& point) const {
    const std::vector<Index> near = cells_near(point);
    for (const bool thoroughly : {false, true}) {
        for (const Index cell : near) {
            if (const auto at = find_in(*this, cell, point, thoroughly)) return Location{cell, clamped(*at, 0)};
        }
    }
    return std::nullopt;
}

std::vector<Location> Tetrahedra::locate_all(const Point& point) const {
    std::vector<Location> all;
    for (const Index cell : cells_near(point)) {
        if (const auto at = find_in(*this, cell, point, false)) all.push_back({cell, clamped(*at, 0)});
    }
    return all;
}

}  // namespace fieldkiln::mesh
