#include <fieldkiln/driver/bench.hpp>

#include <algorithm>
#include <fieldkiln/runtime/copy_rate.hpp>
#include <fieldkiln/runtime/stopwatch.hpp>
#include <nlohmann/json.hpp>

namespace fieldkiln::driver {

double seconds_per_step(const std::function<void(std::size_t)>& take_steps) {
    const auto time_of = [&](std::size_t steps) {
        const runtime::Stopwatch watch;
        take_steps(steps);
        return watch.seconds() / static_cast<double>(steps);
    };
    const auto steps = static_cast<std::size_t>(std::max(0.3 / time_of(10), 5.0));
    std::array<double, 5> seconds{};
    for (double& round : seconds) round = time_of(steps);
    std::ranges::sort(seconds);
    return seconds[2];
}

Json run_benchmarks(const Modules& modules, const runtime::DeviceInfo& info,
                    const std::function<void(const Json&)>& on_result) {
    const double copy_rate = runtime::measure_copy_rate(info);
    runtime::Device device(info);
    Json records = Json::array();
    for (const Module& module : modules) {
        for (const Benchmark& benchmark : module.benchmarks(info)) {
            Json record{{"module", module.name},
                        {"name", benchmark.name},
                        {"precision", runtime::name_of(benchmark.precision)}};
            try {
                const BenchmarkResult result = benchmark.run(device);
                const double rate = result.bytes_per_step / result.seconds_per_step;
                record.update({{"seconds_per_step", result.seconds_per_step},
                               {"throughput", result.work_per_step / result.seconds_per_step},
                               {"unit", benchmark.work_unit + "/s"},
                               {"gigabytes_per_second", rate / 1e9},
                               {"share_of_copy_rate", rate / copy_rate},
                               {"device_memory_bytes", result.memory_bytes},
                               {"check_error", result.check_error}});
            } catch (const InputError& error) {
                record["skipped"] = error.what();
            }
            on_result(record);
            records.push_back(std::move(record));
        }
    }
    return {{"version", version()},
            {"device", info.name},
            {"driver", info.driver},
            {"copy_gigabytes_per_second", copy_rate / 1e9},
            {"benchmarks", std::move(records)}};
}

}  // namespace fieldkiln::driver
