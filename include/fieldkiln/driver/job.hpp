#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::driver {

/// A case that has passed every check and is ready to run on a device. Nothing has been allocated or written.
struct Job {
    /// Throws InputError. `selector` is as for runtime::select_device.
    Job(const Modules& modules, io::Case case_input, const std::string& selector);

    /// One for each of the plan's tables, then the snapshots'.
    [[nodiscard]] std::vector<Cadence> cadences() const;
    [[nodiscard]] Clock clock() const;

    io::Case input;
    const Module& module;
    runtime::Precision precision;
    runtime::DeviceInfo device;
    Plan plan;
};

}  // namespace fieldkiln::driver
