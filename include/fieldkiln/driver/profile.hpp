// A device's profile as profile.json, trace.json and a table.
#pragma once

#include <fieldkiln/driver/text_table.hpp>

namespace fieldkiln::driver {

/// `copy_rate` is in bytes a second.
[[nodiscard]] Json profile_json(const runtime::Profile& profile, double copy_rate);

/// The timeline in Chrome's trace format, which Perfetto opens.
[[nodiscard]] Json trace_json(const runtime::Profile& profile);

/// From the result of `profile_json`.
[[nodiscard]] TextTable profile_table(const Json& profile);

}  // namespace fieldkiln::driver
