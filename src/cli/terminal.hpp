// Progress, warnings and signals: what a running command shares with the person watching it.
#pragma once

#include <csignal>
#include <fieldkiln/driver/progress.hpp>
#include <optional>

namespace fieldkiln::cli {

/// Writes to standard error. A closed pipe or a lost terminal there must not end a run, so failure is ignored.
void tell(const std::string& text);

/// On standard error: one line that is redrawn on a terminal, and plain lines at growing intervals elsewhere.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(const driver::Progress& progress);
    void clear();

private:
    bool terminal_;
    bool drawn_ = false;
    double interval_;
    std::optional<runtime::Stopwatch> since_shown_;  ///< starts with the first step, not during the set-up
};

/// Holds back SIGINT and SIGTERM for the rest of the process, so that a run can stop between steps. Blocking them,
/// before any thread exists, is safe from the handlers that OpenCL compilers install.
class StopSignals {
public:
    StopSignals();

    /// The signal that has arrived, or 0.
    [[nodiscard]] int received();

private:
    sigset_t signals_{};
    int received_ = 0;
};

}  // namespace fieldkiln::cli
