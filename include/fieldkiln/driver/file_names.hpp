// The files that the driver writes in a run's folder.
#pragma once

namespace fieldkiln::driver::files {

inline constexpr const char* summary = "summary.json";
inline constexpr const char* input = "case.toml";
inline constexpr const char* checkpoint = "checkpoint.h5";
inline constexpr const char* profile = "profile.json";
inline constexpr const char* trace = "trace.json";
inline constexpr const char* report = "report.html";
inline constexpr const char* fields = "fields/";
inline constexpr const char* collection = "fields/fields.pvd";

}  // namespace fieldkiln::driver::files
