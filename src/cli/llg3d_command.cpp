#include <fmt/core.h>

#include <fieldkiln/driver/profile.hpp>
#include <fieldkiln/llg/llg3d.hpp>
#include <fieldkiln/runtime/copy_rate.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace fieldkiln::cli {
namespace {

namespace llg3d = llg::llg3d;

/// In LLG3D's words, for scripts that read them.
void print_results(const llg3d::Parameters& p, const llg3d::Results& results, const runtime::DeviceInfo& device) {
    fmt::print(
        "N iterations          = {}\ntotal_time [s]        = {:.3f}\ntime/ite [s/ite]      = {:.3e}\n"
        "throughput [point/s]  = {:.3e}\nCFL                   = {:.3f}\n",
        p.n, results.seconds, results.seconds_per_step, results.throughput, llg3d::cfl(p));
    if (results.m1_mean) fmt::print("m1_mean               = {:e}\n", *results.m1_mean);
    if (p.profiling) {
        const auto table =
            driver::profile_table(driver::profile_json(results.kernels, runtime::measure_copy_rate(device)));
        fmt::print("{}\n{}", table.title, table.aligned());
    }
    fmt::print("Saved {}\n", llg3d::result_path(p).string());
}

}  // namespace

int llg3d_command(const driver::Modules& /*modules*/, Flags& flags) {
    llg3d::Parameters parameters;
    bool version = false;
    llg3d::for_each_flag(parameters,
                         [&](const char* name, auto& member, const char* help) { flags.add(name, member, help); });
    flags.add("version,v", version, "print the version");
    if (!flags.parse()) return 0;
    if (version) {
        fmt::print("fieldkiln {}, with the flags of llg3d 3.5\n", driver::version());
        return 0;
    }
    llg3d::validate(parameters);
    const bool informing = parameters.verbosity == "DEBUG" || parameters.verbosity == "INFO";
    const bool warning = informing || parameters.verbosity == "WARNING";

    runtime::Device device(runtime::select_device(parameters.device), {.profile = parameters.profiling});
    if (informing) tell(fmt::format("device: {}\n", runtime::describe(device.info())));
    for (const std::string& text : warning ? llg3d::warnings(parameters) : std::vector<std::string>{})
        tell("warning: " + text + '\n');
    ProgressLine line;
    const llg3d::Results results = llg3d::simulate(device, parameters, [&](const driver::Progress& progress) {
        if (informing) line.show(progress);
    });
    line.clear();
    const auto backup = llg3d::save(parameters, results);
    if (informing) print_results(parameters, results, device.info());
    if (backup && informing) fmt::print("The earlier file of that name is now {}\n", backup->string());
    return 0;
}

}  // namespace fieldkiln::cli
