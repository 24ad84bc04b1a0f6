#include "simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "results.hpp"

namespace fieldkiln::llg {
namespace {

template <std::floating_point Real>
class Simulation final : public driver::Simulation {
public:
    Simulation(runtime::Device& device, const Setup& setup, std::span<const Real> initial)
        : setup_(setup),
          terms_(setup.energy_terms()),
          field_(setup.field.entries),
          solver_(device, setup.model),
          averages_(setup.model, setup.temperatures) {
        if (initial.size() == 3) {
            solver_.state().fill({initial[0], initial[1], initial[2]});
        } else {
            solver_.state().upload(initial);
        }
        for (const std::size_t axis : setup.profile_axes) profiles_.emplace_back(device, solver_, axis);
    }

    void advance(double t, double dt) override {
        // The step kernel sums the state it starts from, so a row costs no launch of its own.
        const std::optional<Row> row = std::exchange(waiting_row_, {});
        const bool sampled = setup_.thermal && t >= setup_.average_from.value_or(0) - 1e-6 * dt;
        const Step step{dt, field_at(t), field_at(t + dt), row.has_value()};
        solver_.step(step, [this, row, sampled](std::span<const Observation> seen) {
            if (row) write_row(*row, seen);
            if (sampled) averages_.add(seen);
        });
        if (std::isfinite(length(step.field_start) + length(step.field_end))) return;
        try {
            solver_.flush();
        } catch (const Error& error) {
            throw Error(fmt::format("{}: the applied field is not finite at t = {:.6g} s", error.what(),
                                    std::isfinite(length(step.field_start)) ? t + dt : t));
        }
    }

    void record(std::size_t table, double t, io::TableWriter& writer) override {
        const Row row{t, &writer};
        if (table == 0) {
            waiting_row_ = row;
            return;
        }
        profiles_[table - 1].record([this, row, axis = setup_.profile_axes[table - 1]](std::span<const Vector> means) {
            write_profile(row, axis, means);
        });
    }

    void flush() override {
        if (const auto row = std::exchange(waiting_row_, {})) {
            observe(row->t, [this, row = *row](std::span<const Observation> seen) { write_row(row, seen); });
        }
        for (Profiles<Real>& profile : profiles_) profile.flush();
        solver_.flush();
    }

    void write_fields(const std::filesystem::path& file) const override {
        std::vector<std::string> names;
        for (std::size_t system = 0; system < setup_.model.systems(); ++system)
            names.push_back(setup_.prefix(system) + 'm');
        io::write_image<Real>(file, {setup_.model.grid.cells, setup_.model.grid.cell_size}, names,
                              solver_.state().download());
    }

    void save(io::Checkpoint& checkpoint) const override {
        checkpoint.put("m", solver_.state().download());
        checkpoint.put("noise_step", std::vector{solver_.steps_done()});
        checkpoint.put("averages", averages_.series().pack());
    }

    void restore(const io::Checkpoint& checkpoint) override {
        solver_.state().upload(checkpoint.get<Real>("m", 3 * solver_.layout().owned_values()));
        solver_.set_steps_done(checkpoint.get<std::uint64_t>("noise_step", 1)[0]);
        averages_.series().unpack(checkpoint.get<double>("averages"));
    }

    driver::Json results(double t, std::vector<std::string>& warnings) override {
        if (observed_at_step_ != solver_.steps_done()) observe(t, [](std::span<const Observation>) {});
        solver_.flush();
        return results_json(setup_, last_observed_, averages_, warnings);
    }

private:
    struct Row {
        double t;
        io::TableWriter* writer;
    };

    Vector field_at(double t) {
        const auto h = field_({0, 0, 0, t});
        return {h[0], h[1], h[2]};
    }

    /// Observes without stepping, and keeps what it saw for `results`.
    void observe(double t, const Observer& observer) {
        observed_at_step_ = solver_.steps_done();
        solver_.observe(field_at(t), [this, observer](std::span<const Observation> seen) {
            last_observed_.assign(seen.begin(), seen.end());
            observer(seen);
        });
    }

    void write_row(const Row& row, std::span<const Observation> systems) {
        cells_.assign({row.t});
        for (const Observation& seen : systems) {
            cells_.insert(cells_.end(), {seen.m[0], seen.m[1], seen.m[2], seen.total_energy()});
            for (const EnergyTerm& term : terms_) cells_.push_back(seen.*term.value);
        }
        row.writer->add_row(cells_);
    }

    void write_profile(const Row& row, std::size_t axis, std::span<const Vector> means) {
        // The solver throws, since it knows the step and the cell.
        if (!std::ranges::all_of(means, [](const Vector& m) { return std::isfinite(dot(m, m)); })) solver_.flush();
        const std::size_t positions = setup_.model.grid.cells[axis];
        for (std::size_t i = 0; i < positions; ++i) {
            cells_.assign({row.t, setup_.model.grid.position(axis, i)});
            for (std::size_t at = i; at < means.size(); at += positions)
                cells_.insert(cells_.end(), means[at].begin(), means[at].end());
            row.writer->add_row(cells_);
        }
    }

    Setup setup_;
    std::vector<EnergyTerm> terms_;
    expr::Evaluator field_;
    Solver<Real> solver_;
    std::vector<Profiles<Real>> profiles_;
    ThermalAverages averages_;
    std::optional<Row> waiting_row_;
    std::vector<Observation> last_observed_;
    std::optional<std::uint64_t> observed_at_step_;
    std::vector<double> cells_;
};

std::vector<std::string> columns(const Setup& setup, std::vector<std::string> shared,
                                 const std::vector<std::string>& each) {
    for (std::size_t system = 0; system < setup.model.systems(); ++system) {
        for (const std::string& name : each) shared.push_back(setup.prefix(system) + name);
    }
    return shared;
}

}  // namespace

std::vector<driver::TablePlan> table_plans(const Setup& setup, const io::Case& input) {
    const std::vector<std::string> components{"mx", "my", "mz"};
    std::vector<std::string> each = components;
    each.emplace_back("E_total");
    for (const EnergyTerm& term : setup.energy_terms()) each.push_back(term.name);
    // By default, rows resolve the precession at 0 K, and a wide batch gets fewer of them.
    const std::uint64_t stride = setup.model.hottest() == 0 ? 20 : 100 * runtime::ceil_div(setup.model.systems(), 64);

    std::vector<driver::TablePlan> tables{
        {table_file, columns(setup, {"t"}, each), {input.optional_number("output.table_every"), stride}}};
    for (const std::size_t axis : setup.profile_axes) {
        tables.push_back({profile_file(axis),
                          columns(setup, {"t", std::string(axis_names[axis])}, components),
                          {input.optional_number("output.profiles_every"), UINT64_MAX}});
    }
    return tables;
}

template <std::floating_point Real>
std::unique_ptr<driver::Simulation> make_simulation(runtime::Device& device, const Setup& setup,
                                                    std::span<const Real> initial) {
    return std::make_unique<Simulation<Real>>(device, setup, initial);
}

template std::unique_ptr<driver::Simulation> make_simulation(runtime::Device&, const Setup&, std::span<const float>);
template std::unique_ptr<driver::Simulation> make_simulation(runtime::Device&, const Setup&, std::span<const double>);

}  // namespace fieldkiln::llg
