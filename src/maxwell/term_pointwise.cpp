// The two terms that act at points within a cell: curvature and absorbing layers.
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

template void add_curvature(Terms<float>&, const Part&);
template void add_curvature(Terms<double>&, const Part&);
template void add_layers(Terms<float>&, const Part&);
template void add_layers(Terms<double>&, const Part&);

}  // namespace fieldkiln::maxwell
