#include "results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace fieldkiln::maxwell {
namespace {

using driver::Json;

bool driven_after(double time, const Problem& problem, const Findings& findings) {
    return std::ranges::any_of(
        problem.signals, [&](const Signal& signal) { return signal.quiet_after(findings.time, problem.dt) > time; });
}

// Without any, a decay rate is only the method's error.
bool has_losses(const Model& model) {
    const auto lossy = [](const Material& material) {
        return material.sigma > 0 ||
               std::ranges::any_of(material.poles, [](const Pole& pole) { return pole.damping > 0; });
    };
    return !model.layers.empty() || std::ranges::contains(model.boundaries, Boundary::Kind::open, &Boundary::kind) ||
           std::ranges::any_of(model.materials, lossy);
}

const numerics::Resonance* with_doubtful_decay(std::span<const numerics::Resonance> modes) {
    double strongest = 0;
    for (const auto& mode : modes) strongest = std::max(strongest, mode.amplitude);
    for (const auto& mode : modes) {
        if (mode.amplitude > 0.01 * strongest && mode.uncertainty > 0.05 * mode.decay_rate) return &mode;
    }
    return nullptr;
}

Json resonances(const Problem& problem, const Findings& findings, std::vector<std::string>& warnings) {
    const double from = problem.resonances->from;
    const auto* const doubtful = with_doubtful_decay(findings.resonances.found);
    if (findings.time <= from) {
        warnings.push_back(
            fmt::format("no resonances were fitted: the run stops before the fit starts, at {:.3g} s", from));
    } else if (driven_after(from, problem, findings)) {
        warnings.emplace_back("a waveform has not died down at resonances.from, which spoils the fit");
    } else if (!findings.resonances.complete && findings.levels[0] < 1e-8 * findings.peak_levels[0]) {
        warnings.emplace_back(
            "resonances may be missing or inexact: they fade before they can be told apart; a shorter pulse or "
            "double precision may help");
    } else if (!findings.resonances.complete) {
        warnings.push_back(
            fmt::format("resonances may be missing or inexact: the {:.3g} s of signal after the sources are too short "
                        "to resolve the band; resume with a later time.end",
                        findings.time - from));
    } else if (doubtful != nullptr && has_losses(problem.coupling->model())) {
        warnings.push_back(fmt::format(
            "the decay rate at {:.7g} Hz, {:.3g} /s, is uncertain by {:.1g} /s; resume with a later time.end",
            doubtful->frequency, doubtful->decay_rate, doubtful->uncertainty));
    }
    Json list = Json::array();
    for (const auto& [frequency, decay_rate, amplitude, uncertainty] : findings.resonances.found)
        list.push_back({{"frequency", frequency},
                        {"decay_rate", decay_rate},
                        {"amplitude", amplitude},
                        {"uncertainty", uncertainty}});
    return list;
}

double energy_left(const Problem& problem, const Findings& findings, std::vector<std::string>& warnings) {
    constexpr double died_down = 1e-5;
    double left = 0;
    for (std::size_t i = 0; i < findings.levels.size(); ++i) {
        const double level = findings.levels[i];
        left = std::max(left, level == 0 ? 0 : level / std::max(level, findings.peak_levels[i]));
    }
    const auto warn = [&](const std::string& reason) {
        warnings.push_back(
            fmt::format("the Fourier transforms are cut short: {}; resume with a later time.end", reason));
    };
    if (std::ranges::any_of(problem.signals, [](const Signal& s) { return s.band && s.band->low == s.band->high; })) {
        warnings.emplace_back(
            "a sine never dies down, so the Fourier transforms hold its start too, with an error of about the time to "
            "settle over time.end; a pulse has none");
    } else if (driven_after(findings.time, problem, findings)) {
        warn("a waveform has not died down");
    } else if (left > died_down) {
        warn(fmt::format("the fields have not died down, and hold {:.2g} of their peak energy", left));
    }
    return left;
}

}  // namespace

Json write_results(const Problem& problem, const Findings& findings, std::span<const std::filesystem::path> files,
                   std::vector<std::string>& warnings) {
    const StableStep& stable = problem.stable;
    Json results{{"cells", problem.mesh().size()},
                 {"dofs", problem.dofs()},
                 {"stable_step",
                  {{"dt", stable.dt},
                   {"element", problem.mesh().tag(stable.cell)},
                   {"cause", stable.cause},
                   {"spread", stable.spread}}},
                 {"energy", findings.levels[0]}};
    if (problem.resonances) results["resonances"] = resonances(problem, findings, warnings);
    if (!problem.has_transforms() || findings.time == 0) return results;
    results["energy_left"] = energy_left(problem, findings, warnings);
    add_spectral_results(problem, findings, files[0].parent_path(), results, warnings);
    return results;
}

}  // namespace fieldkiln::maxwell
