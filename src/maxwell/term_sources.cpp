// Sources on faces. The host samples their signals in double, thousands of steps ahead.
#include <fmt/core.h>

#include <fieldkiln/maxwell/kernels.hpp>
#include <numeric>

#include "source_loads.hpp"
#include "terms.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr std::int64_t window = 4096;
constexpr std::int64_t margin = 4;  // for the samples that interpolation reads on each side

// Mirrors Forcing in term_sources.cl.
template <class Real>
struct Forcing {
    std::array<Real, 5> weights{};
    std::array<Real, 5> fractions{};
    std::array<std::int32_t, 5> wholes{};
    std::int32_t count = 0;
};

// Signals at whole multiples of a spacing, so that values do not depend on where a run started.
template <class Real>
class SampledSignals {
public:
    SampledSignals(const Part& part, const SourceLoads& sources)
        : signals_(sources.signals),
          spacing_(sources.spacing),
          lead_(static_cast<std::int64_t>(sources.longest_delay / spacing_) + margin),
          samples_(part.device, "waveforms", signals_.size() * length()) {}

    [[nodiscard]] std::size_t length() const { return lead_ + window + margin; }
    [[nodiscard]] const Buffer<Real>& samples() const { return samples_; }

    [[nodiscard]] Forcing<Real> forcing(const Pass<Real>& pass) {
        const auto whole = [&](double t) { return static_cast<std::int64_t>(std::floor(t / spacing_)); };
        const auto [early, late] = std::ranges::minmax(pass.forcing, {}, &Pass<Real>::Time::seconds);
        if (whole(late.seconds) - whole(early.seconds) >= window / 2)
            throw Error("the step is too long for the sources");
        if (pass.unit != unit_ || whole(early.seconds) < start_ || whole(late.seconds) >= start_ + window)
            sample(whole(early.seconds) - window / 64, pass.unit);
        if (whole(late.seconds) >= first_failed_) std::rethrow_exception(failure_);
        Forcing<Real> result;
        for (const auto& [seconds, weight] : pass.forcing) {
            result.weights[result.count] = static_cast<Real>(weight);
            result.fractions[result.count] = static_cast<Real>(seconds / spacing_ - std::floor(seconds / spacing_));
            result.wholes[result.count++] = static_cast<std::int32_t>(whole(seconds) - start_ + lead_);
        }
        return result;
    }

private:
    void sample(std::int64_t start, double unit) {
        start_ = start;
        unit_ = unit;
        first_failed_ = INT64_MAX;
        std::vector<Real> values;
        values.reserve(samples_.size());
        for (const Waveform& signal : signals_) {
            Real value = 0;
            for (std::int64_t i = start - lead_; i < start + window + margin; ++i) {
                try {
                    if (i < first_failed_) value = static_cast<Real>(signal(static_cast<double>(i) * spacing_) / unit);
                } catch (const Error&) {
                    // The run may well end before it gets there.
                    first_failed_ = i;
                    failure_ = std::current_exception();
                }
                values.push_back(value);
            }
        }
        samples_.upload(values);
    }

    std::vector<Waveform> signals_;
    double spacing_;
    std::int64_t lead_;
    std::int64_t start_ = 0;
    double unit_ = 0;
    std::int64_t first_failed_ = INT64_MAX;
    std::exception_ptr failure_;
    Buffer<Real> samples_;
};

// The tables of term_sources.cl.
struct SourceTables {
    std::vector<Index> cells;
    std::vector<std::uint32_t> starts{0};
    std::vector<std::uint32_t> entries;
    std::vector<double> strengths;

    SourceTables(const Part& part, const SourceLoads& sources, std::size_t signal_length, std::size_t group_cells) {
        for (const Load& load : sources.loads) {
            if (!part.owned.holds(load.place.cell)) continue;
            if (cells.empty() || cells.back() != load.place.cell) cells.push_back(load.place.cell);
            starts.resize(4 * runtime::round_up(cells.size(), group_cells) + 1);
            ++starts[4 * (cells.size() - 1) + load.place.face + 1];
            entries.push_back(static_cast<std::uint32_t>(strengths.size() / 8));
            entries.push_back(static_cast<std::uint32_t>(load.signal * signal_length));
            for (Eigen::Index i = 0; i < load.strengths.rows(); ++i) {
                const auto row = load.strengths.row(i);
                const double delay = load.delays.empty() ? 0 : load.delays[i] / sources.spacing;
                strengths.insert(strengths.end(), {row[0], row[1], row[2], delay, row[3], row[4], row[5], 0});
            }
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
    }
};

template <class Real>
class SourceTerm final : public Term<Real> {
public:
    SourceTerm(const Part& part, const SourceTables& tables, const CellGroups& groups, SampledSignals<Real> signals)
        : signals_(std::move(signals)),
          launch_(groups.launch(
              tables.cells.size(),
              static_cast<double>(sizeof(Real) * (12 * part.nodes() * tables.cells.size() + tables.strengths.size())))),
          cells_(part.list("cell list", tables.cells, groups.cells)),
          starts_(part.upload<std::uint32_t>("source ranges", tables.starts)),
          entries_(part.upload<std::uint32_t>("source entries", tables.entries)),
          strengths_(part.upload<Real>("sources", tables.strengths)),
          lifts_(part.upload<Real>("matrices",
                                   in_blocks({lift_from_points(part.order(), 0), lift_from_points(part.order(), 1),
                                              lift_from_points(part.order(), 2), lift_from_points(part.order(), 3)}))),
          kernel_(part.device.build<Real>(groups.sized(part.program({kernels::dense, kernels::term_sources}))),
                  "maxwell_sources") {}

    void apply(const Pass<Real>& pass) override {
        const Forcing<Real> forcing = signals_.forcing(pass);
        kernel_(launch_, pass.out, cells_, starts_, entries_, strengths_, lifts_, signals_.samples(), forcing,
                pass.for_e, pass.for_h);
    }

private:
    SampledSignals<Real> signals_;
    runtime::Launch launch_;
    Buffer<Index> cells_;
    Buffer<std::uint32_t> starts_;
    Buffer<std::uint32_t> entries_;
    Buffer<Real> strengths_;
    Buffer<Real> lifts_;
    runtime::Kernel<InOut<Real>, In<Index>, In<std::uint32_t>, In<std::uint32_t>, In<Real>, In<Real>, In<Real>,
                    Forcing<Real>, Real, Real>
        kernel_;
};

}  // namespace

template <class Real>
void add_sources(Terms<Real>& terms, const Part& part, const SourceLoads& sources) {
    if (std::ranges::none_of(sources.loads, [&](const Load& load) { return part.owned.holds(load.place.cell); }))
        return;
    const CellGroups groups = CellGroups::holding(part, 4 * face_nodes(part.order()), sizeof(Real));
    SampledSignals<Real> signals(part, sources);
    const SourceTables tables(part, sources, signals.length(), groups.cells);
    terms.push_back(std::make_unique<SourceTerm<Real>>(part, tables, groups, std::move(signals)));
}

template void add_sources(Terms<float>&, const Part&, const SourceLoads&);
template void add_sources(Terms<double>&, const Part&, const SourceLoads&);

}  // namespace fieldkiln::maxwell
