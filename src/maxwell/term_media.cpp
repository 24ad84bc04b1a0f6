// Conduction and poles.
#include <fieldkiln/maxwell/kernels.hpp>

#include "terms.hpp"

namespace fieldkiln::maxwell {
namespace {

std::vector<double> media_of(const Part& part, std::span<const Index> cells) {
    std::vector<double> values;
    const double time = part.time();
    for (const Index cell : cells) {
        const Material& material = part.model().material(cell);
        const double per_conductivity = time / (eps0 * material.eps_r);
        double of_poles = 0;
        for (const Pole& pole : material.poles) of_poles += pole.conductivity;
        // Beyond this E is zero to any precision, and single precision still holds the number.
        values.insert(values.end(), {std::min(material.sigma * per_conductivity, 1e25), of_poles * per_conductivity});
        for (const Pole& pole : material.poles) {
            values.insert(values.end(),
                          {pole.strength * time * time / material.eps_r, pole.resonance * time, pole.damping * time});
        }
    }
    return values;
}

template <class Real>
class Media final : public Term<Real> {
public:
    Media(const Part& part, std::size_t poles, std::span<const Index> cells)
        : nodes_(cells.size() * part.nodes()),
          time_(part.time()),
          node_bytes_(static_cast<double>(6 * sizeof(Real) * (4 + 3 * poles))),
          cells_(part.list("cell list", cells)),
          media_(part.upload<Real>("media", media_of(part, cells))),
          history_(part, "poles_" + std::to_string(poles), 6 * poles * nodes_),
          kernel_(part.device.build<Real>(part.program({kernels::term_media})
                                              .define("POLES", poles)
                                              .define("MIDPOINT", part.model().integrator == Integrator::leapfrog)),
                  "maxwell_media") {}

    void apply(const Pass<Real>& pass) override {
        if (pass.for_e == 0) return;
        kernel_.for_each(nodes_, node_bytes_, pass.out, pass.base, pass.in, cells_, media_, history_.before,
                         history_.after, pass.for_e, static_cast<Real>(pass.span / time_), pass.first_stage());
        history_.end_of(pass);
    }
    History<Real>* history() override { return history_.before.size() > 0 ? &history_ : nullptr; }

private:
    std::size_t nodes_;
    double time_;
    double node_bytes_;
    Buffer<Index> cells_;
    Buffer<Real> media_;
    History<Real> history_;
    runtime::Kernel<InOut<Real>, In<Real>, In<Real>, In<Index>, In<Real>, In<Real>, InOut<Real>, Real, Real,
                    std::uint32_t, std::uint64_t, std::uint64_t>
        kernel_;
};

}  // namespace

std::map<std::size_t, std::vector<Index>> lossy_cells(const Model& model, CellRange range) {
    std::map<std::size_t, std::vector<Index>> cells;
    for (Index cell = range.first; cell < range.last; ++cell) {
        const Material& material = model.material(cell);
        if (material.sigma > 0 || !material.poles.empty()) cells[material.poles.size()].push_back(cell);
    }
    return cells;
}

template <class Real>
void add_media(Terms<Real>& terms, const Part& part) {
    for (const auto& [poles, cells] : lossy_cells(part.model(), part.owned))
        terms.push_back(std::make_unique<Media<Real>>(part, poles, cells));
}

template void add_media(Terms<float>&, const Part&);
template void add_media(Terms<double>&, const Part&);

}  // namespace fieldkiln::maxwell
