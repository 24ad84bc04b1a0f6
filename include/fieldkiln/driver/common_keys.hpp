// The case keys that mean the same in every module.
#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::driver {

/// The module's keys with `module`, `precision`, [constants], [time] and [output] around them.
[[nodiscard]] io::Schema full_schema(const Module& module);

/// Looks a case's schema up in `modules`, which must outlive the result.
[[nodiscard]] io::Case::SchemaOf schemas_of(const Modules& modules);

/// The keys of [grid], for the modules that work on a box of equal cells.
[[nodiscard]] io::Schema grid_keys();

/// `time.dt` if the case has it. Otherwise `longest`, shortened to a round number that divides the time between
/// outputs, and recorded in the case.
[[nodiscard]] double settle_time_step(io::Case& input, double longest);

}  // namespace fieldkiln::driver
