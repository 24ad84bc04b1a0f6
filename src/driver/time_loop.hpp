#pragma once

#include <fieldkiln/driver/run.hpp>
#include <fieldkiln/io/output_folder.hpp>

#include "restart.hpp"

namespace fieldkiln::driver {

/// Steps a simulation, writing its tables, snapshots and checkpoints as they fall due.
class TimeLoop {
public:
    /// Removes the output that lies after `start`, which is all of it for a new run.
    TimeLoop(const Job& job, Simulation& simulation, io::OutputFolder& folder, const Position& start);

    /// False if `hooks.should_stop` ended it early. If it throws, the rows so far and the last checkpoint are on disk.
    bool run(runtime::Device& device, const RunHooks& hooks);

    [[nodiscard]] const Clock& clock() const noexcept { return clock_; }
    /// Wall time spent writing snapshots and checkpoints.
    [[nodiscard]] double output_seconds() const noexcept { return output_seconds_; }

private:
    bool prepare(runtime::Device& device, const RunHooks& hooks);
    bool step_to_end(runtime::Device& device, const RunHooks& hooks);
    bool look_up(const RunHooks& hooks, const Progress& progress);
    void step(bool towards_end);
    void write_due_output();
    void write_snapshot(double time);
    void write_checkpoint();
    void publish();
    [[nodiscard]] std::vector<std::string> snapshot_names() const;
    void add_snapshot(double time);

    const Job& job_;
    Simulation& simulation_;
    io::OutputFolder& folder_;
    std::vector<Cadence> cadences_;
    Clock clock_;
    std::vector<io::TableWriter> tables_;
    std::vector<io::Snapshot> snapshots_;
    std::size_t snapshots_listed_ = 0;
    double output_seconds_ = 0;
    runtime::Stopwatch since_checkpoint_;
    runtime::Stopwatch since_publishing_;
};

}  // namespace fieldkiln::driver
