#include "time_loop.hpp"

#include <fmt/core.h>

#include <fieldkiln/driver/file_names.hpp>
#include <fieldkiln/runtime/files.hpp>

namespace fieldkiln::driver {
namespace {

void attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception&) {
        // The caller is already handling an earlier failure.
    }
}

}  // namespace

TimeLoop::TimeLoop(const Job& job, Simulation& simulation, io::OutputFolder& folder, const Position& start)
    : job_(job), simulation_(simulation), folder_(folder), cadences_(job.cadences()), clock_(job.clock()) {
    clock_.restore(start.clock);
    const bool resuming = !start.table_sizes.empty();
    std::set<std::string> keep;
    if (resuming) keep.insert(files::checkpoint);
    for (std::size_t i = 0; i < start.table_sizes.size(); ++i) keep.insert(job.plan.tables[i].file);
    for (const double time : start.snapshot_times) {
        for (const std::string& name : snapshot_names()) keep.insert(name);
        add_snapshot(time);
    }
    for (const io::InputFile& file : job.input.files()) {
        if (resuming) keep.insert(file.stored_name);
    }
    folder_.begin(keep);

    for (const io::InputFile& file : job.input.files()) {
        if (!resuming) runtime::write_file(folder_.claim(file.stored_name), file.bytes);
    }
    runtime::write_file(folder_.claim(files::input), job.input.to_toml());
    for (std::size_t i = 0; i < job.plan.tables.size(); ++i) {
        const TablePlan& table = job.plan.tables[i];
        const auto path = folder_.claim(table.file);
        tables_.push_back(resuming ? io::TableWriter(path, start.table_sizes[i])
                                   : io::TableWriter(path, table.columns));
    }
}

bool TimeLoop::run(runtime::Device& device, const RunHooks& hooks) {
    try {
        const bool completed = prepare(device, hooks) && step_to_end(device, hooks);
        publish();
        return completed;
    } catch (const std::exception&) {
        // Save what can be saved; the first failure is the one to report.
        attempt([&] { simulation_.flush(); });
        attempt([&] { publish(); });
        throw;
    }
}

bool TimeLoop::prepare(runtime::Device& device, const RunHooks& hooks) {
    Pacer pacer(device, job_.plan.work_unit);
    const Outputs outputs{tables_, [this](double time) { write_snapshot(time); }};
    try {
        while (const auto activity = simulation_.prepare(outputs)) {
            if (pacer.tick() && !look_up(hooks, {.activity = *activity})) return false;
        }
    } catch (const ConvergenceError&) {
        attempt([&] { write_checkpoint(); });
        throw;
    }
    return true;
}

bool TimeLoop::step_to_end(runtime::Device& device, const RunHooks& hooks) {
    Pacer pacer(device, job_.plan.work_unit, clock_.fraction_done());
    const double work_before = simulation_.work_done();
    const auto end_interferes = [&] {
        return job_.plan.adaptive ? clock_.end_may_cut(simulation_.longest_next_step()) : clock_.end_cuts_step();
    };
    // A checkpoint always comes before the output that is due at its time, which a resumed run then writes.
    while (!clock_.finished() && !end_interferes()) {
        step(false);
        if (pacer.tick() && !look_up(hooks, pacer.progress(clock_.fraction_done(), clock_.time(), clock_.state().steps,
                                                           simulation_.work_done() - work_before)))
            return false;
    }
    write_checkpoint();
    while (!clock_.finished()) step(true);
    write_due_output();
    simulation_.flush();
    return true;
}

/// Reports progress, and saves what is due by the wall clock. False if the run is to stop.
bool TimeLoop::look_up(const RunHooks& hooks, const Progress& progress) {
    constexpr double publish_every = 2;
    if (hooks.on_progress) hooks.on_progress(progress);
    const bool stop = hooks.should_stop && hooks.should_stop();
    if (stop || since_checkpoint_.seconds() >= job_.input.number("output.checkpoint_every")) {
        write_checkpoint();
        since_checkpoint_ = {};
    } else if (since_publishing_.seconds() >= publish_every) {
        simulation_.flush();
        publish();
        since_publishing_ = {};
    }
    return !stop;
}

void TimeLoop::step(bool towards_end) {
    write_due_output();
    const double t = clock_.time();
    if (!job_.plan.adaptive) return simulation_.advance(t, clock_.advance());
    clock_.advance_to(simulation_.adapt(t, [&](double time) { return clock_.stop_after(time, towards_end); }));
}

void TimeLoop::write_due_output() {
    if (const auto time = clock_.due(cadences_.back())) write_snapshot(*time);
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        if (const auto time = clock_.due(cadences_[i])) simulation_.record(i, *time, tables_[i]);
    }
}

void TimeLoop::write_snapshot(double time) {
    simulation_.flush();
    const runtime::Stopwatch watch;
    std::vector<std::filesystem::path> paths;
    for (const std::string& name : snapshot_names()) paths.push_back(folder_.claim(name));
    simulation_.write_fields(paths, clock_.time());
    add_snapshot(time);
    output_seconds_ += watch.seconds();
}

void TimeLoop::write_checkpoint() {
    simulation_.flush();
    const runtime::Stopwatch watch;
    Position position{clock_.state()};
    for (io::TableWriter& table : tables_) position.table_sizes.push_back(table.sync());
    for (const io::Snapshot& snapshot : snapshots_) position.snapshot_times.push_back(snapshot.time);
    io::Checkpoint checkpoint;
    store(checkpoint, job_.input, position);
    simulation_.save(checkpoint);
    checkpoint.write(folder_.claim(files::checkpoint));
    publish();
    output_seconds_ += watch.seconds();
}

/// Lets other programs see the output so far.
void TimeLoop::publish() {
    for (io::TableWriter& table : tables_) table.flush();
    if (snapshots_listed_ == snapshots_.size()) return;
    io::write_collection(folder_.claim(files::collection), snapshots_);
    snapshots_listed_ = snapshots_.size();
}

/// Those of the next snapshot, in the run's folder.
std::vector<std::string> TimeLoop::snapshot_names() const {
    std::vector<std::string> names;
    names.reserve(job_.plan.field_endings.size());
    for (const std::string& ending : job_.plan.field_endings)
        names.push_back(fmt::format("{}fields_{:06}{}", files::fields, snapshots_.size(), ending));
    return names;
}

void TimeLoop::add_snapshot(double time) {
    snapshots_.push_back({time, std::filesystem::path(snapshot_names().front()).filename().string()});
}

}  // namespace fieldkiln::driver
