#include <fieldkiln/driver/run.hpp>

#include <fmt/core.h>

#include <fieldkiln/driver/file_names.hpp>
#include <fieldkiln/driver/profile.hpp>
#include <fieldkiln/runtime/copy_rate.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <nlohmann/json.hpp>

#include "report.hpp"
#include "time_loop.hpp"

namespace fieldkiln::driver {
namespace {

void check_folder(const io::OutputFolder& folder, const RunOptions& options) {
    if (options.resume && options.force)
        throw InputError("--resume keeps a run and --force replaces it; give one of them");
    if (folder.empty() || options.force || (options.resume && folder.holds_run())) return;
    const char* advice = folder.holds_run()
                             ? "holds an earlier run; use --resume to go on with it, --force to replace it"
                             : "is not empty, and has no fieldkiln.manifest to show that it holds a run; use --force "
                               "to write beside its files";
    throw InputError(fmt::format("'{}' {}, or another --out", folder.path().string(), advice));
}

void write_json(const std::filesystem::path& file, const Json& json, int indent = 2) {
    runtime::write_file(file, json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n');
}

Json first_summary(const Job& job) {
    return {{"status", "failed"},        {"version", version()},        {"module", job.module.name},
            {"device", job.device.name}, {"driver", job.device.driver}, {"precision", runtime::name_of(job.precision)}};
}

}  // namespace

Json run(const Modules& modules, io::Case input, const RunOptions& options, const RunHooks& hooks) {
    const runtime::Stopwatch since_start;
    io::OutputFolder folder(options.folder);
    check_folder(folder, options);
    std::optional<io::Checkpoint> checkpoint;
    if (options.resume && std::filesystem::exists(folder.path() / files::checkpoint)) {
        checkpoint = io::Checkpoint::read(folder.path() / files::checkpoint);
        inherit_time_step(modules, *checkpoint, folder.path(), input);
    }
    const Job job(modules, std::move(input), options.device);
    if (options.resume && !checkpoint) require_same_start(modules, job, folder.path());
    const Position start = checkpoint ? resume_position(modules, *checkpoint, job, folder.path()) : Position{};
    for (const char* name : {files::summary, files::input, files::checkpoint, files::profile, files::trace,
                             files::report, files::collection}) {
        folder.require_available(name);
    }
    for (const TablePlan& table : job.plan.tables) folder.require_available(table.file);
    for (const std::string& name : job.plan.result_files) folder.require_available(name);
    for (const io::InputFile& file : job.input.files()) folder.require_available(file.stored_name);
    if (hooks.on_start) hooks.on_start(job);

    runtime::Device device(job.device, {.profile = options.profile});
    std::unique_ptr<Simulation> simulation = job.plan.create(device);
    if (checkpoint) simulation->restore(*checkpoint);
    checkpoint.reset();
    TimeLoop loop(job, *simulation, folder, start);
    const double built_before = device.build_seconds();
    const double setup_seconds = since_start.seconds() - built_before;
    const double work_before = simulation->work_done();

    Json summary = first_summary(job);
    Json results;
    double result_seconds = 0;
    std::vector<std::string> warnings = job.plan.warnings;
    const runtime::Stopwatch since_first_step;
    try {
        const bool completed = loop.run(device, hooks);
        std::vector<std::filesystem::path> result_files;
        result_files.reserve(job.plan.result_files.size());
        for (const std::string& name : job.plan.result_files) result_files.push_back(folder.claim(name));
        const runtime::Stopwatch watch;
        results = simulation->results(loop.clock().time(), warnings, result_files);
        result_seconds = watch.seconds();
        summary["status"] = completed ? "completed" : "interrupted";
    } catch (const std::exception& error) {
        summary["error"] = error.what();
    }
    const double output_seconds = loop.output_seconds() + result_seconds;
    const double solve_seconds = since_first_step.seconds() - output_seconds - (device.build_seconds() - built_before);
    summary["steps"] = loop.clock().state().steps;
    summary["time"] = loop.clock().time();
    summary["dt"] = job.input.has("time.dt") ? Json(job.plan.dt) : Json();
    summary["seconds"] = {{"setup", setup_seconds},
                          {"build", device.build_seconds()},
                          {"solve", solve_seconds},
                          {"output", output_seconds}};
    summary["throughput"] = {{"value", (simulation->work_done() - work_before) / solve_seconds},
                             {"unit", job.plan.work_unit + "/s"}};
    summary["device_memory_bytes"] = device.memory_in_use();
    summary["warnings"] = warnings;
    summary["results"] = std::move(results);
    simulation.reset();

    try {
        write_json(folder.claim(files::summary), summary);
        if (options.profile) {
            write_json(folder.claim(files::profile),
                       profile_json(device.profile(), runtime::measure_copy_rate(job.device)));
            write_json(folder.claim(files::trace), trace_json(device.profile()), -1);
        }
        write_report(modules, folder);
    } catch (const std::exception& error) {
        // Not an InputError, whatever it was: files have been written.
        throw Error(summary.value("error", error.what()));
    }
    return summary;
}

}  // namespace fieldkiln::driver
