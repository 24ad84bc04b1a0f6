#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace fieldkiln::cli {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::string duration_text(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
    return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.3g} h", seconds / 3600);
}

}  // namespace

void tell(const std::string& text) { std::fputs(text.c_str(), stderr); }

ProgressLine::ProgressLine() : terminal_(::isatty(STDERR_FILENO) != 0), interval_(terminal_ ? 0.2 : 1) {}

void ProgressLine::show(const driver::Progress& progress) {
    if (!since_shown_) since_shown_.emplace();
    if (since_shown_->seconds() < interval_) return;
    since_shown_.emplace();
    const std::string line = !progress.activity.empty()
                                 ? progress.activity
                                 : fmt::format("{:3.0f} %  t = {:.3e} s  step {}  {:.3g} {}/s  {} left",
                                               std::floor(100 * progress.fraction), progress.time, progress.steps,
                                               progress.rate, progress.work_unit, duration_text(progress.seconds_left));
    tell(terminal_ ? erase_line + line : line + '\n');
    drawn_ = terminal_;
    if (!terminal_) interval_ = std::min(1.5 * interval_, 60.0);
}

void ProgressLine::clear() {
    if (drawn_) tell(erase_line);
    drawn_ = false;
}

StopSignals::StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    // The other two then turn into failed writes.
    sigset_t blocked = signals_;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

int StopSignals::received() {
    const timespec no_wait{};
    if (received_ == 0) received_ = std::max(sigtimedwait(&signals_, nullptr, &no_wait), 0);
    return received_;
}

}  // namespace fieldkiln::cli
