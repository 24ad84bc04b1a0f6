#pragma once

#include <deque>
#include <fieldkiln/runtime/profile.hpp>
#include <optional>

#include "opencl.hpp"

namespace fieldkiln::runtime {

/// Folds launch events into a Profile and drops them, so memory does not grow with the run.
class Profiler {
public:
    /// The index under which launches of this kernel are recorded.
    std::size_t enrol(const std::string& name);
    void record(std::size_t kernel, double bytes, cl::Event event);
    /// Waits for all recorded launches.
    const Profile& collect();

private:
    struct Pending {
        std::size_t kernel;
        double bytes;
        cl::Event event;
    };
    void fold_oldest();

    std::deque<Pending> pending_;
    std::optional<cl_ulong> origin_;
    Profile profile_;
};

}  // namespace fieldkiln::runtime
