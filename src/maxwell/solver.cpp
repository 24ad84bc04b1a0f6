#include <fmt/core.h>

#include <fieldkiln/maxwell/solver.hpp>
#include <fieldkiln/numerics/runge_kutta.hpp>
#include <utility>

#include "field_energy.hpp"
#include "projection.hpp"
#include "source_loads.hpp"
#include "stage.hpp"
#include "terms.hpp"

namespace fieldkiln::maxwell {
namespace {

// About the size of a cell.
double length_scale(const mesh::Tetrahedra& mesh) { return mesh.diagonal() / std::cbrt(mesh.size()); }

CellRange checked(std::optional<CellRange> owned, std::size_t cells) {
    const CellRange range = owned.value_or(CellRange{0, static_cast<Index>(cells)});
    if (range.first >= range.last || range.last > cells)
        throw InputError(fmt::format("cells {} up to {} are no part of a mesh of {}", range.first, range.last, cells));
    return range;
}

}  // namespace

template <std::floating_point Real>
struct Solver<Real>::State {
    using Time = Pass<Real>::Time;

    std::shared_ptr<const Coupling> coupling;
    Sources drive;
    Part part;
    Stage<Real> stage;
    Terms<Real> terms;
    const numerics::Tableau* tableau;  // null for leapfrog
    std::vector<numerics::HornerStage> horner;
    // The state, the latest stage, and room for the next.
    Buffer<Real> state;
    Buffer<Real> latest;
    Buffer<Real> spare;
    std::optional<FieldEnergy<Real>> energy;
    double source_size = 0;
    double unit = 1;
    std::uint64_t steps = 0;
    double time = 0;
    double lag = 0;          // of H behind E, with leapfrog
    bool caught_up = false;  // `latest` holds H at the time of E

    State(runtime::Device& device, std::shared_ptr<const Coupling> shared, const Sources& sources,
          std::optional<CellRange> owned)
        : coupling(std::move(shared)),
          drive(sources),
          part{device, *coupling, checked(owned, coupling->mesh().size()), length_scale(coupling->mesh())},
          stage(part),
          tableau(tableau_of(part.model().integrator)),
          state(zeros()),
          latest(zeros()),
          spare(tableau != nullptr ? zeros() : Buffer<Real>(device, "fields", 0)) {
        if (tableau != nullptr) horner = numerics::horner_form(*tableau);
        const SourceLoads loads(part, sources);
        source_size = loads.typical_field();
        unit = unit_for(source_size);
        add_sources(terms, part, loads);
        add_dipoles(terms, part, loads);
        add_curved_walls(terms, part);
        add_curvature(terms, part);
        add_layers(terms, part);
        add_media(terms, part);
        const Time start{0, 1};
        device.warm_up([&] { launch(latest, state, 0, 0, 0, 0, {&start, 1}, false); });
        stage.fault().clear();
    }

    [[nodiscard]] std::size_t cell_values() const { return 6 * part.nodes(); }

    [[nodiscard]] Buffer<Real> zeros() const {
        Buffer<Real> buffer(part.device, "fields", (stage.first_ghost() + stage.ghosts().size()) * cell_values() + 1);
        buffer.fill(0);
        return buffer;
    }

    void launch(Buffer<Real>& out, const Buffer<Real>& in, double for_e, double for_h, double t, double dt,
                std::span<const Time> forcing, bool kept) {
        const auto scaled = [&](double seconds) { return static_cast<Real>(seconds / part.time()); };
        const Pass<Real> pass{out,     state, in,        scaled(for_e), scaled(for_h), t, dt, dt > 0 ? for_e / dt : 0,
                              forcing, unit,  steps + 1, kept};
        stage.apply(pass);
        for (const auto& term : terms) term->apply(pass);
        if (kept) std::swap(state, out);
    }

    // Moves H on until it is `ahead` of the time t of E.
    void kick(double t, double ahead, bool kept) {
        const Time middle{t + (ahead - lag) / 2, 1};
        launch(latest, state, 0, lag + ahead, t, 0, {&middle, 1}, kept);
    }

    [[nodiscard]] std::size_t stages() const { return tableau != nullptr ? horner.size() : 2; }
    [[nodiscard]] Buffer<Real>& input_of(std::size_t index) { return tableau != nullptr && index > 0 ? latest : state; }

    void run_stage(std::size_t index, double t, double dt) {
        const bool last = index + 1 == stages();
        if (tableau != nullptr) {
            std::vector<Time> forcing;
            for (std::size_t i = 0; i <= index; ++i)
                forcing.push_back({t + tableau->times[i] * dt, horner[index].forcing[i]});
            const double weight = horner[index].weight * dt;
            launch(spare, input_of(index), weight, weight, t, dt, forcing, last);
            std::swap(latest, spare);
        } else if (index == 0) {
            kick(t, dt / 2, true);
        } else {
            const Time middle{t + dt / 2, 1};
            launch(latest, state, dt, 0, t, dt, {&middle, 1}, true);
            lag = dt / 2;
        }
        if (!last) return;
        ++steps;
        time = t + dt;
        caught_up = false;
    }

    // Copies the ghosts that another part owns, a run of consecutive cells at a time.
    void copy_ghosts(State& owner, std::size_t index) {
        const std::vector<Index>& ghosts = stage.ghosts();
        for (std::size_t first = 0, last = 0; first < ghosts.size(); first = ++last) {
            if (!owner.part.owned.holds(ghosts[first])) continue;
            while (last + 1 < ghosts.size() && ghosts[last + 1] == ghosts[last] + 1 &&
                   owner.part.owned.holds(ghosts[last + 1]))
                ++last;
            input_of(index).copy_from(owner.input_of(index), (ghosts[first] - owner.part.owned.first) * cell_values(),
                                      (stage.first_ghost() + first) * cell_values(),
                                      (last + 1 - first) * cell_values());
        }
    }

    [[nodiscard]] std::vector<std::uint64_t> tags() const {
        std::vector<std::uint64_t> all;
        all.reserve(part.owned.size() + stage.ghosts().size());
        for (Index cell = part.owned.first; cell < part.owned.last; ++cell) all.push_back(part.mesh().tag(cell));
        for (const Index cell : stage.ghosts()) all.push_back(part.mesh().tag(cell));
        return all;
    }
};

template <std::floating_point Real>
Solver<Real>::Solver(runtime::Device& device, std::shared_ptr<const Coupling> coupling, const Sources& sources,
                     std::optional<CellRange> owned)
    : state_(std::make_unique<State>(device, std::move(coupling), sources, owned)) {}

template <std::floating_point Real>
Solver<Real>::~Solver() = default;

template <std::floating_point Real>
void Solver<Real>::project(const FieldFunctions& make) {
    State& s = *state_;
    s.unit = project_onto(s.state, s.part, make, s.source_size);
    s.lag = 0;
}

template <std::floating_point Real>
void Solver<Real>::step(double t, double dt) {
    step_together(std::array{this}, t, dt);
}

template <std::floating_point Real>
void Solver<Real>::step_together(std::span<Solver* const> parts, double t, double dt) {
    const auto share_ghosts = [&](std::size_t stage) {
        for (Solver* const receiver : parts) {
            for (Solver* const owner : parts) receiver->state_->copy_ghosts(*owner->state_, stage);
        }
    };
    std::size_t cells = 0;
    for (const Solver* const part : parts) cells += part->owned().size();
    if (cells != parts.front()->state_->part.mesh().size()) throw Error("the parts of a step must make up the mesh");
    for (std::size_t stage = 0; stage < parts.front()->stages(); ++stage) {
        share_ghosts(stage);
        for (Solver* const part : parts) part->state_->run_stage(stage, t, dt);
    }
    if (parts.front()->state_->lag > 0) share_ghosts(0);
}

template <std::floating_point Real>
DeviceFields<Real> Solver<Real>::fields() {
    State& s = *state_;
    if (s.lag == 0) return {s.state, s.unit};
    if (!std::exchange(s.caught_up, true)) s.kick(s.time, 0, false);
    return {s.latest, s.unit};
}

template <std::floating_point Real>
void Solver<Real>::energy(std::function<void(double)> receive) {
    if (!state_->energy) state_->energy.emplace(state_->part);
    state_->energy->record(fields(), std::move(receive));
}

template <std::floating_point Real>
void Solver<Real>::flush() {
    State& s = *state_;
    if (const auto fault = s.stage.fault().read()) {
        throw Error(fmt::format("the fields stopped being finite at step {}, in {}; try a shorter step", fault->step,
                                s.part.mesh().describe(s.part.owned.first + fault->id_low)));
    }
    if (s.energy) s.energy->flush();
}

template <std::floating_point Real>
void Solver<Real>::save(io::Checkpoint& checkpoint, const std::string& prefix) {
    const State& s = *state_;
    std::vector<Real> values((owned().size() + s.stage.ghosts().size()) * s.cell_values());
    const std::size_t own = owned().size() * s.cell_values();
    s.state.download(std::span(values).first(own));
    s.state.download(std::span(values).subspan(own), s.stage.first_ghost() * s.cell_values());
    checkpoint.put(prefix + "fields", std::move(values));
    checkpoint.put(prefix + "cells", s.tags());
    checkpoint.put(prefix + "scalars", std::vector{s.unit, s.time, s.lag, static_cast<double>(s.steps)});
    for (const auto& term : s.terms) {
        if (const History<Real>* const history = term->history())
            checkpoint.put(prefix + history->name, history->before.download());
    }
}

template <std::floating_point Real>
void Solver<Real>::restore(const io::Checkpoint& checkpoint, const std::string& prefix) {
    State& s = *state_;
    const std::vector<std::uint64_t> tags = s.tags();
    if (checkpoint.get<std::uint64_t>(prefix + "cells") != tags) throw InputError("the checkpoint has other cells");
    const std::span<const Real> values = checkpoint.get<Real>(prefix + "fields", tags.size() * s.cell_values());
    const std::size_t own = owned().size() * s.cell_values();
    s.state.upload(values.first(own));
    s.state.upload(values.subspan(own), s.stage.first_ghost() * s.cell_values());
    const std::vector<double>& scalars = checkpoint.get<double>(prefix + "scalars", 4);
    s.unit = scalars[0];
    s.time = scalars[1];
    s.lag = scalars[2];
    s.steps = static_cast<std::uint64_t>(scalars[3]);
    s.caught_up = false;
    for (const auto& term : s.terms) {
        if (History<Real>* const history = term->history())
            history->before.upload(checkpoint.get<Real>(prefix + history->name, history->before.size()));
    }
}

template <std::floating_point Real>
const Sources& Solver<Real>::sources() const noexcept {
    return state_->drive;
}

template <std::floating_point Real>
double Solver<Real>::time() const noexcept {
    return state_->time;
}

template <std::floating_point Real>
CellRange Solver<Real>::owned() const noexcept {
    return state_->part.owned;
}

template <std::floating_point Real>
std::size_t Solver<Real>::stages() const noexcept {
    return state_->stages();
}

template class Solver<float>;
template class Solver<double>;

}  // namespace fieldkiln::maxwell
