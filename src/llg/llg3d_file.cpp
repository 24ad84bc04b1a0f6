// LLG3D's result file.
#include <fmt/core.h>

#include <fieldkiln/io/npz.hpp>
#include <fieldkiln/llg/llg3d.hpp>

namespace fieldkiln::llg::llg3d {
namespace {

namespace fs = std::filesystem;

void add_parameters(io::NpzWriter& npz, const Parameters& p) {
    for_each_flag(
        p, [&](const std::string& name, const auto& value, const char* /*help*/) { npz.add("params/" + name, value); });
}

void add_metrics(io::NpzWriter& npz, const Parameters& p, const Results& results) {
    npz.add("results/metrics/total_time", results.seconds);
    npz.add("results/metrics/time_per_ite", results.seconds_per_step);
    npz.add("results/metrics/throughput", results.throughput);
    npz.add("results/metrics/CFL", cfl(p));
    for (const auto& kernel : results.kernels.kernels) {
        const std::string name = "results/metrics/profiling_stats/kernel_" + kernel.name;
        npz.add(name + "/time", kernel.seconds);
        npz.add(name + "/calls", static_cast<std::int64_t>(kernel.calls));
    }
}

template <class Real>
void add_profiles(io::NpzWriter& npz, const Results& results) {
    const std::size_t times = results.profile_times.size();
    npz.add<double>("results/records/x_profiles/t", results.profile_times, {times});
    for (std::size_t c = 0; c < 3; ++c) {
        const std::vector<Real> values(results.profiles[c].begin(), results.profiles[c].end());
        npz.add<Real>(fmt::format("results/records/x_profiles/m{}", c + 1), values, {times, values.size() / times});
    }
}

/// NAME.~1~, NAME.~2~ and so on, which *.npz does not match.
fs::path free_backup_name(const fs::path& file) {
    for (int number = 1;; ++number) {
        fs::path backup = fmt::format("{}.~{}~", file.string(), number);
        if (!fs::exists(fs::symlink_status(backup))) return backup;
    }
}

}  // namespace

fs::path result_path(const Parameters& parameters) {
    return parameters.result_file + (parameters.result_file.ends_with(".npz") ? "" : ".npz");
}

std::optional<fs::path> save(const Parameters& parameters, const Results& results) {
    io::NpzWriter npz;
    add_parameters(npz, parameters);
    add_metrics(npz, parameters, results);
    if (results.m1_mean) npz.add("results/observables/m1_mean", *results.m1_mean);
    if (!results.xyz_average.empty()) {
        npz.add<double>("results/records/xyz_average", results.xyz_average, {results.xyz_average.size() / 2, 2});
    }
    if (!results.profile_times.empty()) {
        runtime::with_precision(runtime::precision_named(parameters.precision),
                                [&]<class Real>(Real) { add_profiles<Real>(npz, results); });
    }
    const fs::path file = result_path(parameters);
    auto backup = fs::exists(file) ? std::optional(free_backup_name(file)) : std::nullopt;
    if (backup) fs::copy_file(file, *backup);
    npz.write(file);
    return backup;
}

}  // namespace fieldkiln::llg::llg3d
