#include "simulation.hpp"

#include <algorithm>
#include <deque>
#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <fieldkiln/llg/topological_charge.hpp>
#include <fieldkiln/runtime/parallel.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "dynamics.hpp"
#include "results.hpp"
#include "statics.hpp"
#include "tables.hpp"

namespace fieldkiln::llg {
namespace {

/// A batch with the magnet's whole moment, for its susceptibility.
Model mean_model(const Cells& cells) {
    return {.grid = cells.grid(),
            .material = {.saturation = cells.total_saturation() / static_cast<double>(cells.grid().count())},
            .temperatures = cells.magnet().temperatures};
}

template <std::floating_point Real>
class Simulation final : public driver::Simulation {
public:
    Simulation(runtime::Device& device, Problem problem, std::span<const Real> initial)
        : device_(&device),
          problem_(std::move(problem)),
          setup_(problem_.setup),
          averages_(mean_model(*problem_.cells), setup_.temperatures) {
        if (!problem_.fused) magnet_.emplace(device, problem_.cells, problem_.adds_field());
        if (setup_.minimize || setup_.loop) statics_.emplace(problem_, *magnet_);
        if (!statics_) dynamics();
        if (initial.size() == 3) {
            state().fill({initial[0], initial[1], initial[2]});
        } else {
            state().upload(initial);
        }
        for (const std::size_t axis : setup_.profile_axes)
            profiles_.emplace_back(device, setup_.magnet.grid, layout(), axis, magnet());
    }

    std::optional<std::string> prepare(const driver::Outputs& outputs) override {
        if (!statics_) return std::nullopt;
        auto activity =
            statics_->advance([this] { return problem_.has_charge() ? present_charge() : 0; },
                              [&](std::size_t point, const auto& minimum) { write_point(outputs, point, minimum); });
        if (!activity && setup_.scheme) dynamics();  // its kernels are built before the steps are timed
        return activity;
    }

    void advance(double t, double dt) override { step(t, dt, dt); }
    double adapt(double t, const driver::NextStop& next_stop) override { return step(t, next_stop, 0); }
    double longest_next_step() override { return dynamics().longest_next_step(); }

    double work_done() const override {
        return static_cast<double>(magnet_ ? magnet_->evaluations() : steps_taken_) *
               static_cast<double>(setup_.magnet.grid.count() * setup_.systems());
    }

    void record(std::size_t table, double t, io::TableWriter& writer) override {
        if (table == 0) {
            waiting_row_ = {t, &writer};
            if (setup_.charge_column)
                charge().record(state(),
                                [this](std::span<const double> all) { charges_.emplace_back(all.begin(), all.end()); });
            return;
        }
        profiles_[table - 1].record(
            state(), [this, t, &writer, axis = setup_.profile_axes[table - 1]](std::span<const Vector> means) {
                // The solver throws, since it knows the step and the cell.
                if (!std::ranges::all_of(means, [](const Vector& m) { return std::isfinite(dot(m, m)); }))
                    flush_solver();
                write_profile(writer, setup_.magnet.grid, axis, t, means);
            });
    }

    void flush() override {
        if (statics_) statics_->settle();
        if (const auto row = std::exchange(waiting_row_, {}))
            observe(row->t, [this, row = *row](std::span<const Observation> seen) { write_row(row, seen); });
        for (Profiles<Real>& profile : profiles_) profile.flush();
        flush_solver();
    }

    void write_fields(std::span<const std::filesystem::path> files, double t) override {
        const io::ImageGrid grid{setup_.magnet.grid.cells, setup_.magnet.grid.cell_size};
        const std::vector<Real> values = state().download();
        const std::size_t each = values.size() / setup_.systems();
        std::vector<std::string> names(setup_.systems());
        for (std::size_t system = 0; system < names.size(); ++system) names[system] = setup_.prefix(system) + 'm';
        runtime::parallel_for(files.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                if (i == 0) io::write_image<Real>(files[0], grid, names, values);
                if (i > 0) io::write_ovf<Real>(files[i], grid, std::span(values).subspan((i - 1) * each, each), t);
            }
        });
    }

    void save(io::Checkpoint& checkpoint) override {
        checkpoint.put("m", state().download());
        checkpoint.put("noise_step", std::vector{steps_});
        checkpoint.put("averages", averages_.series().pack());
        if (statics_) statics_->save(checkpoint);
        if (dynamics_) dynamics_->save(checkpoint);
    }

    void restore(const io::Checkpoint& checkpoint) override {
        state().upload(checkpoint.get<Real>("m", 3 * layout().owned_values()));
        steps_ = checkpoint.get<std::uint64_t>("noise_step", 1)[0];
        averages_.series().unpack(checkpoint.get<double>("averages"));
        if (statics_) statics_->restore(checkpoint);
        if (setup_.scheme && (!statics_ || statics_->finished())) dynamics().restore(checkpoint);
    }

    driver::Json results(double t, std::vector<std::string>& warnings,
                         std::span<const std::filesystem::path> /*files*/) override {
        driver::Json results = driver::Json::object();
        if (statics_) statics_->add_results(results, warnings);
        if (statics_ && !statics_->finished()) return results;
        if (observed_at_step_ != steps_) observe(t, [](std::span<const Observation>) {});
        flush_solver();
        if (setup_.systems() == 1)
            results["final"] = state_json(problem_.terms, last_observed_,
                                          problem_.has_charge() ? std::optional(present_charge()) : std::nullopt);
        if (setup_.thermal) add_thermal_results(results, setup_, averages_, warnings);
        return results;
    }

private:
    struct Row {
        double t;
        io::TableWriter* writer;
    };

    DeviceMagnet<Real>* magnet() { return magnet_ ? &*magnet_ : nullptr; }
    Magnetisation<Real>& state() { return magnet_ ? magnet_->state() : dynamics_->state(); }
    const Layout& layout() { return magnet_ ? magnet_->layout() : dynamics_->layout(); }
    void flush_solver() { magnet_ ? magnet_->flush() : dynamics_->flush(); }

    /// It takes over the minimiser's memory, so it is made only when it is needed.
    Dynamics<Real>& dynamics() {
        if (dynamics_) return *dynamics_;
        if (statics_) statics_->release();
        return *(dynamics_ = make_dynamics(*device_, problem_, magnet()));
    }

    TopologicalCharge<Real>& charge() {
        return charge_ ? *charge_ : charge_.emplace(*device_, *problem_.cells, layout());
    }

    double present_charge() {
        double value = 0;
        charge().record(state(), [&](std::span<const double> all) { value = all[0]; });
        charge().flush();
        return value;
    }

    double step(double t, const Stride& stride, double dt) {
        // A step sums the state it starts from, so a row costs no launch of its own.
        const std::optional<Row> row = std::exchange(waiting_row_, {});
        const bool sampled = setup_.thermal && t >= setup_.average_from.value_or(0) - 1e-6 * dt;
        ++steps_taken_;
        return dynamics().step(t, stride, steps_++, row.has_value(),
                               [this, row, sampled](std::span<const Observation> seen) {
                                   if (row) write_row(*row, seen);
                                   if (sampled) averages_.add(seen);
                               });
    }

    /// Observes without stepping, and keeps what it saw for `results`.
    void observe(double t, const Observer& observer) {
        observed_at_step_ = steps_;
        const auto keep = [this, observer](std::span<const Observation> seen) {
            last_observed_ = seen[0];
            observer(seen);
        };
        if (setup_.scheme) return dynamics().observe(t, keep);
        keep(std::array{statics_->observe()});
    }

    void write_row(const Row& row, std::span<const Observation> systems) {
        if (setup_.charge_column && charges_.empty()) charge().flush();
        row.writer->add_row(
            table_row(problem_, row.t, systems, setup_.charge_column ? charges_.front() : std::span<const double>{}));
        if (setup_.charge_column) charges_.pop_front();
    }

    void write_point(const driver::Outputs& outputs, std::size_t point, const Statics<Real>::Minimum& minimum) {
        const Loop& loop = *setup_.loop;
        std::vector<double> row = table_row(problem_, 0, std::array{minimum.seen}, std::array{minimum.charge});
        const Vector b = scaled(loop.fields[point], mu0);
        row.insert(row.end(), {b[0], b[1], b[2], minimum.torque, minimum.iterations});
        outputs.tables[0].add_row(row);
        const auto every = loop.snapshot_every;
        if (every ? *every > 0 && point % *every == 0 : point + 1 == loop.fields.size())
            outputs.snapshot(static_cast<double>(point));
    }

    runtime::Device* device_;
    Problem problem_;
    const Setup& setup_;
    std::optional<DeviceMagnet<Real>> magnet_;  ///< unless the problem is fused
    std::optional<Statics<Real>> statics_;
    std::unique_ptr<Dynamics<Real>> dynamics_;
    std::deque<Profiles<Real>> profiles_;
    std::optional<TopologicalCharge<Real>> charge_;
    std::deque<std::vector<double>> charges_;  ///< of the rows that are on their way
    ThermalAverages averages_;
    std::uint64_t steps_ = 0;
    std::uint64_t steps_taken_ = 0;  ///< by this object
    std::optional<Row> waiting_row_;
    Observation last_observed_;
    std::optional<std::uint64_t> observed_at_step_;
};

}  // namespace

template <std::floating_point Real>
std::unique_ptr<driver::Simulation> make_simulation(runtime::Device& device, const Problem& problem,
                                                    std::span<const Real> initial) {
    return std::make_unique<Simulation<Real>>(device, problem, initial);
}

template std::unique_ptr<driver::Simulation> make_simulation(runtime::Device&, const Problem&, std::span<const float>);
template std::unique_ptr<driver::Simulation> make_simulation(runtime::Device&, const Problem&, std::span<const double>);

}  // namespace fieldkiln::llg
