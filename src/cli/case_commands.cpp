// run, check and report.
#include <fmt/core.h>

#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/driver/file_names.hpp>
#include <fieldkiln/driver/profile.hpp>
#include <fieldkiln/driver/run.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fieldkiln/runtime/text.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace fieldkiln::cli {
namespace {

/// The arguments that say which case runs where.
struct CaseFlags {
    explicit CaseFlags(Flags& flags) {
        flags.add_operand("CASE", file, true);
        flags.add_device(device);
        flags.add("precision", precision, "single or double, in place of the case's");
        flags.add("set", overrides, "KEY=VALUE, with a dotted key and a TOML value; may be repeated");
    }

    [[nodiscard]] io::Case load(const driver::Modules& modules) const {
        std::vector<std::string> all = overrides;
        if (!precision.empty() && precision != "single" && precision != "double") {
            throw InputError(fmt::format("--precision: expected single or double, got '{}'", precision));
        }
        if (!precision.empty()) all.push_back("precision=" + precision);
        return io::Case::load(file, driver::schemas_of(modules), all);
    }

    std::string file;
    std::string device = "auto";
    std::string precision;
    std::vector<std::string> overrides;
};

std::string facts(const driver::Job& job) {
    driver::TextTable table{.rows = {{"module", job.module.name},
                                     {"device", runtime::describe(job.device)},
                                     {"precision", std::string(runtime::name_of(job.precision))}}};
    for (const auto& [name, value] : job.plan.facts) table.rows.push_back({name, value});
    table.rows.push_back({"memory", runtime::format_bytes(runtime::total_bytes(job.plan.memory)) + " on the device"});
    if (!job.input.has("time")) return table.aligned();
    const bool counted = !job.plan.adaptive || job.input.has("time.steps");
    table.rows.push_back(
        {"time step", fmt::format("{}{:.6g} s", job.plan.adaptive ? "adaptive, at most " : "", job.plan.dt)});
    table.rows.push_back({"steps", fmt::format("{}{:.0f}", counted ? "" : "at least ", job.clock().total_steps())});
    return table.aligned();
}

void warn(std::span<const std::string> warnings) {
    std::fflush(stdout);
    for (const std::string& warning : warnings) tell("warning: " + warning + '\n');
}

void print_outcome(const driver::Json& summary, const std::filesystem::path& folder) {
    constexpr std::size_t screenful = 40;
    for (const driver::TextTable& table : driver::result_tables(summary.at("results"))) {
        if (table.rows.size() <= screenful) fmt::print("\n{}", table.aligned());
    }
    fmt::print("\n{} after {} steps; {:.3g} s of solving at {:.3g} {}\nreport: {}\n",
               summary.at("status").get<std::string>(), summary.at("steps").dump(),
               summary.at("seconds").at("solve").get<double>(), summary.at("throughput").at("value").get<double>(),
               summary.at("throughput").at("unit").get<std::string>(), (folder / driver::files::report).string());
}

}  // namespace

int run_command(const driver::Modules& modules, Flags& flags) {
    CaseFlags chosen(flags);
    driver::RunOptions options;
    std::string folder;
    bool quiet = false;
    flags.add("out", folder, "the output folder; the default is the case's name with .out, in the current folder");
    flags.add("profile", options.profile, "time every kernel; write profile.json and trace.json");
    flags.add("resume", options.resume, "go on from the folder's checkpoint");
    flags.add("force", options.force, "replace the files that an earlier run wrote in the folder");
    flags.add("quiet", quiet, "print only warnings and errors");
    if (!flags.parse()) return 0;
    options.device = chosen.device;
    options.folder = folder.empty() ? std::filesystem::path(chosen.file).stem().string() + ".out" : folder;
    io::Case input = chosen.load(modules);

    StopSignals signals;
    ProgressLine line;
    std::size_t warned = 0;
    driver::RunHooks hooks{.should_stop = [&] { return signals.received() != 0; }};
    hooks.on_start = [&](const driver::Job& job) {
        if (!quiet) fmt::print("{}", facts(job));
        warn(job.plan.warnings);
        warned = job.plan.warnings.size();
    };
    if (!quiet) hooks.on_progress = [&](const driver::Progress& progress) { line.show(progress); };
    const driver::Json summary = driver::run(modules, std::move(input), options, hooks);
    line.clear();

    if (summary.contains("error")) throw Error(summary.at("error").get<std::string>());
    const bool completed = summary.at("status") == "completed";
    const std::vector<std::string> warnings = summary.at("warnings");
    if (completed) warn(std::span(warnings).subspan(warned));
    if (options.profile && !quiet) {
        const auto table =
            driver::profile_table(driver::Json::parse(runtime::read_file(options.folder / driver::files::profile)));
        fmt::print("\n{}\n{}", table.title, table.aligned());
    }
    if (!quiet) print_outcome(summary, options.folder);
    if (!completed && !quiet) fmt::print("the same command with --resume, and without --force, goes on from here\n");
    return completed ? 0 : 128 + signals.received();
}

int check_command(const driver::Modules& modules, Flags& flags) {
    CaseFlags chosen(flags);
    if (!flags.parse()) return 0;
    const driver::Job job(modules, chosen.load(modules), chosen.device);
    fmt::print("{}", facts(job));
    warn(job.plan.warnings);
    return 0;
}

int report_command(const driver::Modules& modules, Flags& flags) {
    std::string folder;
    flags.add_operand("DIR", folder, true);
    if (flags.parse()) fmt::print("report: {}\n", driver::write_report(modules, folder).string());
    return 0;
}

}  // namespace fieldkiln::cli
