#include <fieldkiln/driver/profile.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace fieldkiln::driver {

Json profile_json(const runtime::Profile& profile, double copy_rate) {
    auto kernels = profile.kernels;
    std::ranges::stable_sort(kernels, std::greater{}, &runtime::Profile::Kernel::seconds);
    Json list = Json::array();
    for (const auto& [name, calls, seconds, bytes] : kernels) {
        if (calls == 0) continue;
        const double rate = seconds > 0 ? bytes / seconds : 0;
        list.push_back({{"name", name},
                        {"calls", calls},
                        {"seconds", seconds},
                        {"bytes", bytes},
                        {"gigabytes_per_second", rate / 1e9},
                        {"share_of_copy_rate", rate / copy_rate}});
    }
    return {{"copy_gigabytes_per_second", copy_rate / 1e9}, {"kernels", std::move(list)}};
}

Json trace_json(const runtime::Profile& profile) {
    Json events = Json::array();
    for (const auto& [kernel, start, seconds] : profile.timeline) {
        events.push_back({{"name", profile.kernels[kernel].name},
                          {"ph", "X"},
                          {"ts", start * 1e6},
                          {"dur", seconds * 1e6},
                          {"pid", 1},
                          {"tid", 1}});
    }
    return {{"traceEvents", std::move(events)}, {"displayTimeUnit", "ns"}};
}

TextTable profile_table(const Json& profile) {
    TextTable table{fmt::format("Kernel times, beside a measured copy rate of {:.4g} GB/s",
                                profile.at("copy_gigabytes_per_second").get<double>()),
                    {"kernel", "calls", "total (s)", "each (us)", "GB/s", "of copy rate"}};
    for (const Json& kernel : profile.at("kernels")) {
        const auto number = [&](const char* name) { return kernel.at(name).get<double>(); };
        table.rows.push_back({kernel.at("name").get<std::string>(), kernel.at("calls").dump(),
                              fmt::format("{:.4g}", number("seconds")),
                              fmt::format("{:.1f}", 1e6 * number("seconds") / number("calls")),
                              fmt::format("{:.4g}", number("gigabytes_per_second")),
                              fmt::format("{:.0f} %", 100 * number("share_of_copy_rate"))});
    }
    return table;
}

}  // namespace fieldkiln::driver
