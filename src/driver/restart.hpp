// The driver's part of a checkpoint, and the rules for going on from one.
#pragma once

#include <fieldkiln/driver/job.hpp>

namespace fieldkiln::driver {

/// Where a run stood, and how much of its output belongs before that point.
struct Position {
    Clock::State clock;
    std::vector<std::uint64_t> table_sizes;  ///< bytes; empty at the very start
    std::vector<double> snapshot_times;
};

void store(io::Checkpoint& checkpoint, const io::Case& input, const Position& position);

/// Gives `input` the stored run's way of stepping, where it does not say: the defaults may depend on the end.
void inherit_time_step(const Modules& modules, const io::Checkpoint& checkpoint, const std::filesystem::path& folder,
                       io::Case& input);

/// With no checkpoint, a resumed run starts from zero in place of the folder's run. Throws InputError unless that
/// loses nothing: it must be the same case, and not one that has already run to another end.
void require_same_start(const Modules& modules, const Job& job, const std::filesystem::path& folder);

/// Throws InputError if the job is not the stored run's continuation, naming the key, or if its tables are gone.
[[nodiscard]] Position resume_position(const Modules& modules, const io::Checkpoint& checkpoint, const Job& job,
                                       const std::filesystem::path& folder);

}  // namespace fieldkiln::driver
