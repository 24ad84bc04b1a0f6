#include "report.hpp"

#include <fmt/core.h>

#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/driver/file_names.hpp>
#include <fieldkiln/driver/profile.hpp>
#include <fieldkiln/driver/run.hpp>
#include <fieldkiln/report/page.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <nlohmann/json.hpp>

namespace fieldkiln::driver {
namespace {

namespace fs = std::filesystem;

std::vector<io::Snapshot> snapshots_in(const fs::path& folder) {
    if (!fs::exists(folder / files::collection)) return {};
    std::vector<io::Snapshot> snapshots = io::read_collection(folder / files::collection);
    for (io::Snapshot& snapshot : snapshots) snapshot.file.insert(0, files::fields);
    std::erase_if(snapshots, [&](const io::Snapshot& snapshot) { return !fs::exists(folder / snapshot.file); });
    return snapshots;
}

std::vector<std::vector<std::string>> run_facts(const Json& summary) {
    const auto number = [&](const char* pointer) { return summary.at(Json::json_pointer(pointer)).get<double>(); };
    const auto text = [&](const char* pointer) { return summary.at(Json::json_pointer(pointer)).get<std::string>(); };
    return {
        {"Status", text("/status")},
        {"Device", fmt::format("{}, {} precision", text("/device"), text("/precision"))},
        {"Steps",
         fmt::format("{:.0f}{}, to t = {:.6g} s", number("/steps"),
                     summary.at("dt").is_null() ? "" : fmt::format(" of {:.4g} s", number("/dt")), number("/time"))},
        {"Wall time", fmt::format("{:.3g} s set-up, {:.3g} s kernel build, {:.3g} s solving, {:.3g} s output",
                                  number("/seconds/setup"), number("/seconds/build"), number("/seconds/solve"),
                                  number("/seconds/output"))},
        {"Throughput", fmt::format("{:.3g} {}", number("/throughput/value"), text("/throughput/unit"))},
        {"Version", "Fieldkiln " + text("/version")},
    };
}

std::string page_for(const Modules& modules, const fs::path& folder) {
    if (!fs::exists(folder / files::summary) && fs::exists(folder / files::input)) {
        throw InputError(fmt::format("the run in '{}' was killed before it wrote a summary; finish it with --resume",
                                     folder.string()));
    }
    const Json summary = Json::parse(runtime::read_file(folder / files::summary));
    const io::Case input = io::Case::load(folder / files::input, schemas_of(modules));
    const Module& module = find_module(modules, input.choice("module"));

    report::Page page(fs::canonical(folder).filename().string());
    page.paragraph(module.summary);
    if (summary.contains("error")) page.alert("The run failed: " + summary.at("error").get<std::string>());
    if (summary.at("status") == "interrupted") page.alert("The run was interrupted; --resume goes on with it.");
    for (const Json& warning : summary.at("warnings")) page.alert(warning.get<std::string>());
    page.figures(module.figures({folder, input, summary.at("results"), snapshots_in(folder)}));
    for (const TextTable& table : result_tables(summary.at("results"))) {
        page.heading(table.title);
        page.table(table.header, table.rows);
    }
    page.heading("Run");
    page.table({}, run_facts(summary));
    if (fs::exists(folder / files::profile)) {
        const TextTable table = profile_table(Json::parse(runtime::read_file(folder / files::profile)));
        page.heading("Profile");
        page.paragraph(table.title);
        page.table(table.header, table.rows);
    }
    page.heading("Case");
    page.listing(input.to_toml());
    return page.html();
}

}  // namespace

fs::path write_report(const Modules& modules, io::OutputFolder& folder) {
    try {
        const std::string html = page_for(modules, folder.path());
        // A copy of the folder may lack the manifest, and a report is never the only copy of anything.
        fs::path file = folder.holds_run() ? folder.claim(files::report) : folder.path() / files::report;
        runtime::write_file(file, html);
        return file;
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("a JSON file in '{}' is damaged: {}", folder.path().string(), error.what()));
    }
}

fs::path write_report(const Modules& modules, const fs::path& folder) {
    io::OutputFolder held(folder);
    return write_report(modules, held);
}

}  // namespace fieldkiln::driver
