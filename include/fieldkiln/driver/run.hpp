#pragma once

#include <fieldkiln/driver/job.hpp>
#include <fieldkiln/driver/progress.hpp>

namespace fieldkiln::driver {

struct RunOptions {
    std::filesystem::path folder;
    std::string device = "auto";
    bool profile = false;
    bool resume = false;
    bool force = false;
};

/// How a front end follows a run. Each may be empty.
struct RunHooks {
    std::function<void(const Job&)> on_start;
    ProgressListener on_progress;
    /// Polled while stepping; true stops the run after a checkpoint.
    std::function<bool()> should_stop;
};

/// Runs a case into a folder and returns the content of summary.json, whose `status` tells how it ended.
/// InputError means that nothing was written.
[[nodiscard]] Json run(const Modules& modules, io::Case input, const RunOptions& options, const RunHooks& hooks = {});

/// Writes report.html from the other files in a run's folder, and returns its path.
std::filesystem::path write_report(const Modules& modules, const std::filesystem::path& folder);

}  // namespace fieldkiln::driver
