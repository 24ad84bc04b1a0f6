// The terms that act at quadrature points: curved walls, curved cells and absorbing layers.
#include <fmt/core.h>

#include <fieldkiln/maxwell/kernels.hpp>

#include "terms.hpp"

namespace fieldkiln::maxwell {
namespace {

// What pointwise.cl and deformation.cl read.
template <class Real>
struct PointTables {
    CellGroups groups;
    runtime::Launch launch;
    Buffer<Index> cells;
    Buffer<Real> matrices;
    Buffer<Real> corners;
    Buffer<Real> points;

    PointTables(const Part& part, std::span<const Index> list, bool curved, std::span<const mesh::Barycentric> at,
                const Matrix& to_nodes, double traffic)
        : groups(CellGroups::holding(part, part.nodes() + at.size(), sizeof(Real))),
          launch(
              groups.launch(list.size(), traffic * static_cast<double>(list.size() * 6 * part.nodes() * sizeof(Real)))),
          cells(part.list("cell list", list, groups.cells)),
          matrices(part.upload<Real>("matrices", in_blocks({values_at(part.order(), at), to_nodes}))),
          corners(part.upload<Real>("curvature", corners_of(part.mesh(), list.first(curved ? list.size() : 0)))),
          points(part.upload<Real>("points", flattened(at))) {}

    [[nodiscard]] runtime::ProgramSource program(const Part& part, const runtime::EmbeddedFile& file) const {
        return groups.sized(part.program({kernels::dense, kernels::deformation, file, kernels::pointwise}))
            .define("POINTS", points.size() / 4);
    }
};

template <class Real>
class Curvature final : public Term<Real> {
public:
    Curvature(const Part& part, std::span<const Index> cells, const mesh::Quadrature<4>& rule)
        : tables_(part, cells, true, rule.points, projection_matrix(part.order(), rule), 3),
          kernel_(part.device.build<Real>(tables_.program(part, kernels::term_curved)), "maxwell_curved") {}

    void apply(const Pass<Real>& pass) override {
        kernel_(tables_.launch, pass.out, pass.base, tables_.cells, tables_.matrices, tables_.corners, tables_.points);
    }

private:
    PointTables<Real> tables_;
    runtime::Kernel<InOut<Real>, In<Real>, In<Index>, In<Real>, In<Real>, In<Real>> kernel_;
};

// The points of a rule on all four faces.
mesh::Quadrature<4> on_faces(const mesh::Quadrature<3>& rule) {
    mesh::Quadrature<4> all;
    for (int face = 0; face < 4; ++face) {
        for (const auto& point : rule.points) all.points.push_back(mesh::in_cell(face, point));
        all.weights.append_range(rule.weights);
    }
    return all;
}

std::vector<double> wall_metrics(const Part& part, std::span<const Index> cells, const mesh::Quadrature<4>& rule) {
    std::vector<double> values;
    for (const Index cell : cells) {
        const Material& material = part.model().material(cell);
        const mesh::StraightCell shape = part.mesh().straight(cell);
        for (std::size_t point = 0; point < rule.points.size(); ++point) {
            const Face face{cell, static_cast<std::uint8_t>(4 * point / rule.points.size())};
            const FluxWeights flux = part.coupling.flux(face);
            const double area_over_volume = 3 * Eigen::Vector3d(shape.gradients[face.face].data()).norm() * part.length;
            Eigen::Matrix<double, 4, 3> rows;
            rows << area_over_volume *
                        (penalty_metric(part.coupling, face, rule.points[point]) - straight_metric(part.mesh(), face)),
                flux.e_from_e / material.eps_r, flux.h_from_h / material.mu_r, 0;
            values.append_range(std::span(rows.data(), 12));
        }
    }
    return values;
}

template <class Real>
class CurvedWalls final : public Term<Real> {
public:
    CurvedWalls(const Part& part, std::span<const Index> cells, const mesh::Quadrature<4>& rule)
        : tables_(part, cells, false, rule.points, projection_matrix(part.order(), rule),
                  3 + 2 * static_cast<double>(rule.points.size()) / static_cast<double>(part.nodes())),
          metrics_(part.upload<Real>("curvature", wall_metrics(part, cells, rule))),
          kernel_(part.device.build<Real>(tables_.program(part, kernels::term_walls)), "maxwell_walls") {}

    void apply(const Pass<Real>& pass) override {
        kernel_(tables_.launch, pass.out, pass.in, tables_.cells, tables_.matrices, tables_.corners, tables_.points,
                metrics_, pass.for_e, pass.for_h);
    }

private:
    PointTables<Real> tables_;
    Buffer<Real> metrics_;
    runtime::Kernel<InOut<Real>, In<Real>, In<Index>, In<Real>, In<Real>, In<Real>, In<Real>, Real, Real> kernel_;
};

struct LayerCells {
    std::vector<Index> cells;
    std::vector<double> rates;
    bool curved = false;
};

LayerCells sample_layers(const Part& part, std::span<const mesh::Barycentric> points) {
    LayerCells all;
    for (const Layer& layer : part.model().layers) {
        for (const Index cell : layer.cells) {
            if (!part.owned.holds(cell)) continue;
            all.cells.push_back(cell);
            for (const mesh::Barycentric& at : points) {
                for (const double rate : layer.rates(part.mesh().position({cell, at})))
                    all.rates.push_back(rate * part.time());
                all.rates.push_back(layer.shift * part.time());
            }
        }
        all.curved |= std::ranges::any_of(layer.cells, [&](Index cell) { return part.mesh().curved(cell); });
    }
    return all;
}

template <class Real>
class Layers final : public Term<Real> {
public:
    Layers(const Part& part, const LayerCells& layer, const mesh::Quadrature<4>& rule)
        : tables_(part, layer.cells, layer.curved, rule.points, projection_matrix(part.order(), rule),
                  3 + (6 + 4.0 / 6) * static_cast<double>(rule.points.size()) / static_cast<double>(part.nodes())),
          rates_(part.upload<Real>("layer rates", layer.rates)),
          history_(part, "layers", 12 * rule.points.size() * layer.cells.size()),
          kernel_(part.device.build<Real>(tables_.program(part, kernels::term_layers)
                                              .define("CURVED", layer.curved)
                                              .define("MIDPOINT", part.model().integrator == Integrator::leapfrog)),
                  "maxwell_layers") {}

    void apply(const Pass<Real>& pass) override {
        kernel_(tables_.launch, pass.out, pass.base, tables_.cells, tables_.matrices, tables_.corners, tables_.points,
                rates_, history_.before, history_.after, pass.for_e, pass.for_h, pass.first_stage());
        history_.end_of(pass);
    }
    History<Real>* history() override { return &history_; }

private:
    PointTables<Real> tables_;
    Buffer<Real> rates_;
    History<Real> history_;
    runtime::Kernel<InOut<Real>, In<Real>, In<Index>, In<Real>, In<Real>, In<Real>, In<Real>, In<Real>, InOut<Real>,
                    Real, Real, std::uint32_t>
        kernel_;
};

}  // namespace

std::vector<Index> curved_wall_cells(const Coupling& coupling, CellRange range) {
    std::vector<Index> cells = curved_cells(coupling.mesh(), range);
    std::erase_if(cells, [&](Index cell) {
        return std::ranges::none_of(std::array<std::uint8_t, 4>{0, 1, 2, 3},
                                    [&](std::uint8_t face) { return is_curved_wall(coupling, {cell, face}); });
    });
    return cells;
}

template <class Real>
void add_curved_walls(Terms<Real>& terms, const Part& part) {
    const std::vector<Index> cells = curved_wall_cells(part.coupling, part.owned);
    if (cells.empty()) return;
    terms.push_back(
        std::make_unique<CurvedWalls<Real>>(part, cells, on_faces(mesh::triangle_quadrature(2 * part.order()))));
}

template <class Real>
void add_curvature(Terms<Real>& terms, const Part& part) {
    const std::vector<Index> cells = curved_cells(part.mesh(), part.owned);
    if (cells.empty()) return;
    terms.push_back(std::make_unique<Curvature<Real>>(part, cells, mesh::tetrahedron_quadrature(2 * part.order())));
}

template <class Real>
void add_layers(Terms<Real>& terms, const Part& part) {
    const mesh::Quadrature<4> rule = mesh::tetrahedron_quadrature(2 * part.order());
    const LayerCells layer = sample_layers(part, rule.points);
    if (!layer.cells.empty()) terms.push_back(std::make_unique<Layers<Real>>(part, layer, rule));
}

template void add_curved_walls(Terms<float>&, const Part&);
template void add_curved_walls(Terms<double>&, const Part&);
template void add_curvature(Terms<float>&, const Part&);
template void add_curvature(Terms<double>&, const Part&);
template void add_layers(Terms<float>&, const Part&);
template void add_layers(Terms<double>&, const Part&);

}  // namespace fieldkiln::maxwell
