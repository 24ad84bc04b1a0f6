#include "results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace fieldkiln::llg {
namespace {

using driver::Json;

Json state_json(const Setup& setup, const Observation& seen) {
    Json state{{"m", seen.m}, {"E_total", seen.total_energy()}};
    for (const EnergyTerm& term : setup.energy_terms()) state[term.name] = seen.*term.value;
    return state;
}

Json thermal_json(const ThermalResult& result) {
    const auto& m = result.m;
    return {
        {"temperature", result.temperature},
        {"m", {m[0].value, m[1].value, m[2].value}},
        {"m_error", {m[0].error, m[1].error, m[2].error}},
        {"abs_m", result.abs_m.value},
        {"abs_m_error", result.abs_m.error},
        {"susceptibility", result.susceptibility.value},
        {"susceptibility_error", result.susceptibility.error},
        {"binder", result.binder.value},
        {"binder_error", result.binder.error},
        {"independent_samples", result.independent_samples},
    };
}

void warn_of_short_averages(const std::vector<ThermalResult>& results, std::vector<std::string>& warnings) {
    constexpr int enough = 10;
    std::vector<double> doubtful;
    for (const ThermalResult& result : results) {
        if (result.temperature > 0 && !(result.independent_samples >= enough)) doubtful.push_back(result.temperature);
    }
    if (doubtful.empty()) return;
    const auto [lowest, highest] = std::ranges::minmax(doubtful);
    const std::string where =
        doubtful.size() == 1 ? fmt::format("{:g} K", lowest)
                             : fmt::format("{} temperatures between {:g} and {:g} K", doubtful.size(), lowest, highest);
    warnings.push_back(
        fmt::format("the averages at {} hold fewer than {} independent samples, so their error bars are rough; "
                    "add replicas, or use --resume with a later time.end",
                    where, enough));
}

}  // namespace

Json results_json(const Setup& setup, std::span<const Observation> last, const ThermalAverages& averages,
                  std::vector<std::string>& warnings) {
    Json results = Json::object();
    if (last.size() == 1) results["final"] = state_json(setup, last.front());
    if (!setup.thermal) return results;

    const std::vector<ThermalResult> thermal = averages.results(!setup.average_from);
    warn_of_short_averages(thermal, warnings);
    results["thermal"] = Json::array();
    for (const ThermalResult& result : thermal) results["thermal"].push_back(thermal_json(result));
    if (setup.temperatures.size() > 1) {
        const auto curie = curie_temperature(thermal);
        results["curie_temperature"] = curie ? Json(curie->value) : Json();
        results["curie_temperature_error"] = curie ? Json(curie->error) : Json();
        if (!curie)
            results["curie_note"] =
                "the temperatures do not span both a peak of the susceptibility and a loss of order";
    }
    return results;
}

}  // namespace fieldkiln::llg
