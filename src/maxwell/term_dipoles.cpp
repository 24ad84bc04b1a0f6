// Dipoles. Their current is the slope of a polynomial through the moment within each step, so the charge that a step
// moves is exact even where the waveform jumps.
#include <fieldkiln/maxwell/kernels.hpp>
#include <ranges>
#include <utility>

#include "terms.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr std::size_t batch_size = 32;

// Mirrors DipoleBatch in term_dipoles.cl.
template <class Real>
struct DipoleBatch {
    std::array<Real, batch_size> changes{};
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

// At x, of Lagrange's polynomial for point `own` of 0, 1, ..., degree.
double lagrange_slope(int own, int degree, double x) {
    double value = 1;
    double slope = 0;
    for (int other = 0; other <= degree; ++other) {
        if (other == own) continue;
        slope = (slope * (x - other) + value) / (own - other);
        value *= (x - other) / (own - other);
    }
    return slope;
}

template <class Real>
class Dipoles final : public Term<Real> {
public:
    Dipoles(const Part& part, std::vector<Waveform> moments, std::span<const Index> cells,
            const std::vector<double>& loads, double lead)
        : moments_(std::move(moments)),
          nodes_(part.nodes()),
          degree_(degree_for(part.model().integrator)),
          lead_(lead),
          cells_(part.list("cell list", cells)),
          loads_(part.upload<Real>("sources", loads)),
          kernel_(part.device.build<Real>(part.program({kernels::term_dipoles})), "maxwell_dipoles") {}

    void apply(const Pass<Real>& pass) override {
        if (pass.for_e == 0) return;
        std::array<double, 5> weights{};
        for (int point = 0; point <= degree_; ++point) {
            for (const auto& [seconds, weight] : pass.forcing) {
                const double slope = lagrange_slope(point, degree_, degree_ * (seconds - pass.start) / pass.span);
                weights[point] += weight * degree_ * slope * pass.share / pass.unit;
            }
        }
        DipoleBatch<Real> batch;
        for (const auto& moments : moments_ | std::views::chunk(batch_size)) {
            for (const Waveform& moment : moments) {
                double change = 0;
                for (int point = 0; point <= degree_; ++point)
                    change += weights[point] * moment(pass.start + pass.span * point / degree_ - lead_);
                batch.changes[batch.count++] = static_cast<Real>(change);
            }
            kernel_.for_each(nodes_, 9.0 * sizeof(Real) * batch.count, pass.out, cells_, loads_, batch);
            batch.first += std::exchange(batch.count, 0);
        }
    }

private:
    // The scheme's order, since its weights integrate the slope of such a polynomial exactly.
    static int degree_for(Integrator integrator) {
        if (integrator == Integrator::leapfrog) return 1;
        return integrator == Integrator::heun ? 2 : 4;
    }

    std::vector<Waveform> moments_;
    std::size_t nodes_;
    int degree_;
    double lead_;
    Buffer<Index> cells_;
    Buffer<Real> loads_;
    runtime::Kernel<InOut<Real>, In<Index>, In<Real>, DipoleBatch<Real>, std::uint64_t, std::uint64_t> kernel_;
};

}  // namespace

template <class Real>
void add_dipoles(Terms<Real>& terms, const Part& part, const SourceLoads& sources) {
    std::vector<Waveform> moments;
    std::vector<Index> cells;
    std::vector<double> loads;
    for (const DipoleLoad& dipole : sources.dipoles) {
        if (!part.owned.holds(dipole.cell)) continue;
        moments.push_back(dipole.signal);
        cells.push_back(dipole.cell);
        loads.append_range(std::span(dipole.field.data(), dipole.field.size()));
    }
    // Waveforms are read slightly early. A jump at t = 0, or where two steps meet to rounding, then counts once.
    const double lead = 1e-5 * sources.spacing;
    if (!cells.empty()) terms.push_back(std::make_unique<Dipoles<Real>>(part, std::move(moments), cells, loads, lead));
}

template void add_dipoles(Terms<float>&, const Part&, const SourceLoads&);
template void add_dipoles(Terms<double>&, const Part&, const SourceLoads&);

}  // namespace fieldkiln::maxwell
