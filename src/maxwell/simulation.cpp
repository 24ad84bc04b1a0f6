#include "simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <nlohmann/json.hpp>

#include "results.hpp"
#include "snapshots.hpp"

namespace fieldkiln::maxwell {
namespace {

/// Steps between looks at `Findings::levels`, to tell whether the fields die down or grow.
constexpr std::uint64_t level_stride = 32;

/// Poles and layers can hand energy back to the fields, but never this many times the most that those have held.
constexpr double impossible_growth = 1e4;

/// A row of the table, whose energy and reading arrive apart.
struct Row {
    io::TableWriter* writer;
    std::vector<double> values;
    int awaited;
};

void append(std::vector<double>& values, const Reading& reading) {
    for (const Fields& fields : reading.probes) {
        for (const Point& field : {fields.e, fields.h}) values.insert(values.end(), field.begin(), field.end());
    }
    for (const PortState<double>& port : reading.ports) values.insert(values.end(), {port.voltage, port.current});
    values.insert(values.end(), reading.fluxes.begin(), reading.fluxes.end());
}

template <std::floating_point Real>
class Simulation final : public driver::Simulation {
public:
    Simulation(runtime::Device& device, std::shared_ptr<const Problem> problem)
        : problem_(std::move(problem)),
          peaks_(problem_->runs.size() + 1),
          driven_peaks_(problem_->runs.size()),
          quiet_(problem_->quiet_time() + level_stride * problem_->dt) {
        for (std::size_t run = 0; run < problem_->runs.size(); ++run) runs_.emplace_back(device, *problem_, run);
        if (problem_->initial) runs_[0].solver.project(problem_->initial);
        if (const auto& wanted = problem_->resonances)
            fit_.emplace(6, std::array{wanted->band.low, wanted->band.high}, problem_->dt);
    }

    void advance(double t, double dt) override {
        if (fit_ && t >= problem_->resonances->from) sample_probe(t);
        if (steps_ % level_stride == 0) raise_to_levels(peaks_, t);
        for (Run& run : runs_) {
            run.monitors.before_step(t, dt);
            run.solver.step(t, dt);
        }
        ++steps_;
        stages_ += runs_.size() * runs_[0].solver.stages();
    }

    double work_done() const override { return static_cast<double>(stages_) * static_cast<double>(problem_->dofs()); }

    void record(std::size_t /*table*/, double t, io::TableWriter& writer) override {
        const auto row = std::make_shared<Row>(Row{&writer, {t, 0}, 2});
        runs_[0].solver.energy([this, row](double energy) {
            row->values[1] = energy;
            deliver(*row);
        });
        runs_[0].monitors.read([this, row](const Reading& reading) {
            append(row->values, reading);
            deliver(*row);
        });
    }

    void flush() override {
        for (Run& run : runs_) {
            run.monitors.flush();
            run.solver.flush();
        }
        if (unstable_) {
            throw Error(
                fmt::format("the run is unstable: by t = {:.6g} s the energy has grown {:g} times without a source; "
                            "try a shorter time.dt, or a larger pml.shift",
                            *unstable_, impossible_growth));
        }
        if (overflow_) {
            throw Error(
                fmt::format("the energy is too large for this precision at t = {:.6g} s; the run is unstable, or its "
                            "sources are too strong",
                            *overflow_));
        }
    }

    void write_fields(std::span<const std::filesystem::path> files, double /*t*/) override {
        if (!snapshots_) snapshots_.emplace(problem_->coupling, problem_->slice);
        snapshots_->write(runs_[0].solver.fields(), files[0], files[1]);
    }

    void save(io::Checkpoint& checkpoint) override {
        for (Run& run : runs_) {
            run.solver.save(checkpoint, run.prefix);
            run.monitors.save(checkpoint, run.prefix);
        }
        checkpoint.put("steps", std::vector{steps_});
        checkpoint.put("peak_levels", peaks_);
        checkpoint.put("driven_peaks", driven_peaks_);
        if (fit_) checkpoint.put("resonance_signal", fit_->pack());
    }

    void restore(const io::Checkpoint& checkpoint) override {
        for (Run& run : runs_) {
            run.solver.restore(checkpoint, run.prefix);
            run.monitors.restore(checkpoint, run.prefix);
        }
        steps_ = checkpoint.get<std::uint64_t>("steps", 1)[0];
        peaks_ = checkpoint.get<double>("peak_levels", peaks_.size());
        driven_peaks_ = checkpoint.get<double>("driven_peaks", driven_peaks_.size());
        if (fit_) fit_->unpack(checkpoint.get<double>("resonance_signal"));
    }

    driver::Json results(double t, std::vector<std::string>& warnings,
                         std::span<const std::filesystem::path> files) override {
        Findings findings{.time = t, .levels = std::vector<double>(peaks_.size()), .peak_levels = peaks_};
        raise_to_levels(findings.levels, t);
        flush();
        for (Run& run : runs_) findings.spectra.push_back(run.monitors.spectra());
        findings.surface_spectrum = [this](std::size_t transform, std::size_t frequency) {
            return runs_[0].monitors.surface_spectrum(transform, frequency);
        };
        if (fit_) findings.resonances = fit_->fit();
        return write_results(*problem_, findings, files, warnings);
    }

private:
    struct Run {
        Run(runtime::Device& device, const Problem& problem, std::size_t run)
            : prefix(problem.driven.empty() ? "" : fmt::format("port{}.", problem.driven[run] + 1)),
              solver(device, problem.coupling, problem.runs[run]),
              monitors(device, solver, problem.coupling, problem.watch_of(run)) {}

        std::string prefix;
        Solver<Real> solver;
        Monitors<Real> monitors;
    };

    /// By the next `flush`, none of `most` is below the present level.
    void raise_to_levels(std::vector<double>& most, double t) {
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            runs_[i].solver.energy([this, &most, i, t](double energy) {
                most[i] = std::max(most[i], energy);
                if (t <= quiet_) driven_peaks_[i] = most[i];
                if (t > quiet_ && energy > impossible_growth * driven_peaks_[i]) unstable_ = unstable_.value_or(t);
            });
        }
        if (!problem_->has_transforms()) return;
        runs_[0].monitors.read([&most](const Reading& reading) {
            double sum = 0;
            for (const auto& [e, h] : reading.probes) {
                for (std::size_t c = 0; c < 3; ++c) sum += e[c] * e[c] + z0 * z0 * h[c] * h[c];
            }
            most.back() = std::max(most.back(), sum);
        });
    }

    void sample_probe(double t) {
        runs_[0].monitors.read([this, t](const Reading& reading) {
            const auto& [e, h] = reading.probes[problem_->resonances->probe];
            fit_->add(t, std::array{e[0], e[1], e[2], z0 * h[0], z0 * h[1], z0 * h[2]});
        });
    }

    void deliver(Row& row) {
        if (--row.awaited > 0 || overflow_) return;
        if (std::ranges::all_of(row.values, [](double value) { return std::isfinite(value); }))
            return row.writer->add_row(row.values);
        overflow_ = row.values[0];
    }

    std::shared_ptr<const Problem> problem_;
    std::deque<Run> runs_;
    std::vector<double> peaks_;         ///< of `Findings::levels`
    std::vector<double> driven_peaks_;  ///< of the energies, up to `quiet_`
    double quiet_;
    std::optional<double> unstable_;  ///< when the energy was found to have grown
    std::optional<numerics::ResonanceFit> fit_;
    std::optional<Snapshots> snapshots_;
    std::optional<double> overflow_;  ///< the time of the first row that was not finite
    std::uint64_t steps_ = 0;
    std::uint64_t stages_ = 0;  ///< taken by this object
};

}  // namespace

std::unique_ptr<driver::Simulation> make_simulation(runtime::Device& device, std::shared_ptr<const Problem> problem,
                                                    runtime::Precision precision) {
    return runtime::with_precision(precision, [&]<class Real>(Real) -> std::unique_ptr<driver::Simulation> {
        return std::make_unique<Simulation<Real>>(device, std::move(problem));
    });
}

}  // namespace fieldkiln::maxwell
