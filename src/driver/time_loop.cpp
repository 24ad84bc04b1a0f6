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
        snapshots_.push_back({time, snapshot_name(snapshots_.size())});
        keep.insert(files::fields + snapshots_.back().file);
    }
    folder_.begin(keep);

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
        const bool completed = step_to_end(device, hooks);
        publish();
        return completed;
    } catch (const std::exception&) {
        // Save what can be saved; the first failure is the one to report.
        attempt([&] { simulation_.flush(); });
        attempt([&] { publish(); });
        throw;
    }
}

bool TimeLoop::step_to_end(runtime::Device& device, const RunHooks& hooks) {
    constexpr double publish_every = 2;
    const double checkpoint_every = job_.input.number("output.checkpoint_every");
    Pacer pacer(device, job_.plan.work_per_step, job_.plan.work_unit, clock_.fraction_done());
    runtime::Stopwatch since_checkpoint;
    runtime::Stopwatch since_publishing;

    // A checkpoint always comes before the output that is due at its time, which a resumed run then writes.
    while (!clock_.finished() && !clock_.end_cuts_step()) {
        step();
        if (!pacer.tick()) continue;
        if (hooks.on_progress)
            hooks.on_progress(pacer.progress(clock_.fraction_done(), clock_.time(), clock_.state().steps));
        const bool stop = hooks.should_stop && hooks.should_stop();
        if (stop || since_checkpoint.seconds() >= checkpoint_every) {
            write_checkpoint();
            since_checkpoint = {};
        }
        if (stop) return false;
        if (since_publishing.seconds() >= publish_every) {
            simulation_.flush();
            publish();
            since_publishing = {};
        }
    }
    write_checkpoint();
    if (!clock_.finished()) step();
    write_due_output();
    simulation_.flush();
    return true;
}

void TimeLoop::step() {
    write_due_output();
    const double t = clock_.time();
    simulation_.advance(t, clock_.advance());
}

void TimeLoop::write_due_output() {
    if (const auto time = clock_.due(cadences_.back())) {
        simulation_.flush();
        const runtime::Stopwatch watch;
        const std::string name = snapshot_name(snapshots_.size());
        simulation_.write_fields(folder_.claim(files::fields + name));
        snapshots_.push_back({*time, name});
        output_seconds_ += watch.seconds();
    }
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        if (const auto time = clock_.due(cadences_[i])) simulation_.record(i, *time, tables_[i]);
    }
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

std::string TimeLoop::snapshot_name(std::size_t index) const {
    return fmt::format("fields_{:06}{}", index, job_.plan.field_extension);
}

}  // namespace fieldkiln::driver
