#include "results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace fieldkiln::llg {
namespace {

using driver::Json;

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

Json state_json(std::span<const EnergyTerm> terms, const Observation& seen, std::optional<double> charge) {
    Json state{{"m", seen.m}, {"E_total", seen.total_energy()}};
    for (const EnergyTerm& term : terms) state[term.column] = seen.*term.value;
    if (charge) state["topological_charge"] = *charge;
    return state;
}

Json loop_json(const Loop& loop, std::span<const double> m_along) {
    std::vector<double> coercive;
    std::vector<double> remanence;
    for (std::size_t i = 1; i < m_along.size(); ++i) {
        const std::array b{mu0 * dot(loop.fields[i - 1], loop.axis), mu0 * dot(loop.fields[i], loop.axis)};
        const std::array m{m_along[i - 1], m_along[i]};
        // The value of one where the other passes zero. A point at zero belongs to the step that reaches it.
        const auto add_crossing = [](std::vector<double>& list, const auto& passing, const auto& wanted) {
            if (passing[0] != 0 && passing[0] * passing[1] <= 0)
                list.push_back(std::lerp(wanted[0], wanted[1], passing[0] / (passing[0] - passing[1])));
        };
        add_crossing(coercive, m, b);
        add_crossing(remanence, b, m);
    }
    return {{"points", m_along.size()}, {"axis", loop.axis}, {"coercive_B", coercive}, {"remanence", remanence}};
}

void add_thermal_results(Json& results, const Setup& setup, const ThermalAverages& averages,
                         std::vector<std::string>& warnings) {
    std::vector<ThermalResult> thermal = averages.results(!setup.average_from);
    // The fluctuations give the susceptibility only at one known temperature.
    for (ThermalResult& result : thermal) {
        if (!setup.magnet.drives[param::temperature_scale].is(1)) result.susceptibility = {std::nan(""), std::nan("")};
    }
    warn_of_short_averages(thermal, warnings);
    results["thermal"] = Json::array();
    for (const ThermalResult& result : thermal) results["thermal"].push_back(thermal_json(result));
    if (setup.temperatures.size() > 1) {
        const auto curie =
            setup.magnet.drives[param::temperature_scale].is(1) ? curie_temperature(thermal) : std::nullopt;
        results["curie_temperature"] = curie ? Json(curie->value) : Json();
        results["curie_temperature_error"] = curie ? Json(curie->error) : Json();
        if (!curie)
            results["curie_note"] =
                "the temperatures do not span both a peak of the susceptibility and a loss of order";
    }
}

}  // namespace fieldkiln::llg
