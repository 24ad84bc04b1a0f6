#include "snapshots.hpp"

#include <algorithm>
#include <cmath>
#include <fieldkiln/io/lagrange_cells.hpp>
#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/runtime/parallel.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

/// Square pixels, about 200 along the longer side.
io::ImageGrid slice_grid(const mesh::Tetrahedra& mesh, Plane plane) {
    const auto [low, high] = mesh.bounds();
    double longest = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
        longest = std::max(longest, axis == plane.normal ? 0 : high[axis] - low[axis]);
    io::ImageGrid grid{.origin = low};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double pixels = std::max(std::round(200 * (high[axis] - low[axis]) / longest), 16.0);
        grid.cells[axis] = static_cast<std::size_t>(pixels);
        grid.spacing[axis] = (high[axis] - low[axis]) / pixels;
    }
    grid.cells[plane.normal] = 1;
    grid.spacing[plane.normal] = longest / 200;
    grid.origin[plane.normal] = plane.position - grid.spacing[plane.normal] / 2;
    return grid;
}

bool right_handed(const mesh::Tetrahedra& mesh, Index cell) {
    const auto corners = mesh.vertices(cell);
    const auto edge = [&](int i) -> Vector { return vector_of(corners[i]) - vector_of(corners[0]); };
    return edge(1).cross(edge(2)).dot(edge(3)) > 0;
}

/// `basis` holds the polynomials' values there, and `coefficients` those of the cell.
template <class Real>
Fields fields_at(const mesh::Tetrahedra& mesh, const mesh::Location& location, std::span<const double> basis,
                 const Real* coefficients, double unit) {
    Eigen::Matrix<double, 3, 2> both = Eigen::Matrix<double, 3, 2>::Zero();
    for (std::size_t node = 0; node < basis.size(); ++node)
        both +=
            basis[node] * Eigen::Map<const Eigen::Matrix<Real, 3, 2>>(coefficients + 6 * node).template cast<double>();
    if (mesh.curved(location.cell)) both = to_physical(mesh, location) * both;
    return {point_of(unit * both.col(0)), point_of(unit / z0 * both.col(1))};
}

template <class Real>
void put(std::vector<Real>& values, std::size_t index, const Point& vector) {
    for (std::size_t c = 0; c < 3; ++c) values[3 * index + c] = static_cast<Real>(vector[c]);
}

/// The nodes of a Lagrange cell, in a cell of one handedness.
struct Nodes {
    Nodes(int cell_order, int field_order, bool mirrored) : points(io::lagrange_nodes(cell_order)) {
        for (mesh::Barycentric& at : points) std::swap(at[0], at[mirrored ? 1 : 0]);
        basis = values_at(field_order, points);
    }

    std::vector<mesh::Barycentric> points;
    Matrix basis;
};

}  // namespace

Snapshots::Snapshots(std::shared_ptr<const Coupling> coupling, Plane plane)
    : coupling_(std::move(coupling)), order_(coupling_->model().order), grid_(slice_grid(coupling_->mesh(), plane)) {
    const mesh::Tetrahedra& mesh = coupling_->mesh();
    for (Index cell = 0; cell < mesh.size() && order_ == 1; ++cell) order_ = mesh.curved(cell) ? 2 : 1;
    const auto [nx, ny, nz] = grid_.cells;
    for (std::size_t index = 0; index < nx * ny * nz; ++index) {
        const std::array place{index % nx, index / nx % ny, index / (nx * ny)};
        Point point{};
        for (std::size_t a = 0; a < 3; ++a)
            point[a] = grid_.origin[a] + (static_cast<double>(place[a]) + 0.5) * grid_.spacing[a];
        if (const auto location = mesh.locate(point)) pixels_.push_back({*location, index});
    }
    std::ranges::sort(pixels_, {}, [](const Pixel& pixel) { return pixel.location.cell; });
}

template <std::floating_point Real>
void Snapshots::write(const DeviceFields<Real>& fields, const std::filesystem::path& cells_file,
                      const std::filesystem::path& slice_file) const {
    const mesh::Tetrahedra& mesh = coupling_->mesh();
    const int order = coupling_->model().order;
    const std::size_t terms = cell_nodes(order);
    const std::array<Nodes, 2> hands{Nodes(order_, order, false), Nodes(order_, order, true)};
    const std::size_t area = grid_.cells[0] * grid_.cells[1] * grid_.cells[2];
    std::vector<Real> slice(6 * area, std::numeric_limits<Real>::quiet_NaN());
    auto pixel = pixels_.begin();
    std::vector<Real> coefficients;

    const auto fill_cell = [&](Index cell, std::size_t place, std::span<std::vector<Real>> arrays) {
        const auto& [points, basis] = hands[right_handed(mesh, cell) ? 0 : 1];
        for (std::size_t node = 0; node < points.size(); ++node) {
            const mesh::Location location{cell, points[node]};
            const auto [e, h] = fields_at(mesh, location, {basis.data() + node * terms, terms},
                                          &coefficients[6 * terms * place], fields.unit);
            put(arrays[0], place * points.size() + node, mesh.position(location));
            put(arrays[1], place * points.size() + node, e);
            put(arrays[2], place * points.size() + node, h);
        }
    };
    const auto fill = [&](std::size_t first, std::size_t count, std::span<std::vector<Real>> arrays) {
        coefficients.resize(6 * terms * count);
        fields.values.download(coefficients, 6 * terms * first);
        runtime::parallel_for(count, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) fill_cell(static_cast<Index>(first + i), i, arrays);
        });
        for (; pixel != pixels_.end() && pixel->location.cell < first + count; ++pixel) {
            const Matrix basis = values_at(order, std::span(&pixel->location.at, 1));
            const auto [e, h] = fields_at(mesh, pixel->location, {basis.data(), terms},
                                          &coefficients[6 * terms * (pixel->location.cell - first)], fields.unit);
            put(slice, pixel->index, e);
            put(slice, area + pixel->index, h);
        }
    };
    io::write_lagrange_cells<Real>(cells_file, order_, mesh.size(), {"E", "H"}, fill);
    io::write_image<Real>(slice_file, grid_, {"E", "H"}, slice);
}

template void Snapshots::write(const DeviceFields<float>&, const std::filesystem::path&,
                               const std::filesystem::path&) const;
template void Snapshots::write(const DeviceFields<double>&, const std::filesystem::path&,
                               const std::filesystem::path&) const;

}  // namespace fieldkiln::maxwell
