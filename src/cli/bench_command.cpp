#include <fmt/core.h>

#include <fieldkiln/driver/bench.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"

namespace fieldkiln::cli {
namespace {

void print_row(const driver::Json& row) {
    const auto text = [&](const char* name) { return row.at(name).get<std::string>(); };
    const auto number = [&](const char* name) { return row.at(name).get<double>(); };
    fmt::print("{:<9}{:<29}{:<10}", text("module"), text("name"), text("precision"));
    if (row.contains("skipped")) {
        fmt::print("skipped: {}\n", text("skipped"));
    } else {
        fmt::print("{:>10.2f}{:>9.4g}{:>9.0f} %{:>+9.2f} %   {:.3e} {}\n", 1e6 * number("seconds_per_step"),
                   number("gigabytes_per_second"), 100 * number("share_of_copy_rate"), 100 * number("check_error"),
                   number("throughput"), text("unit"));
    }
    std::fflush(stdout);
}

}  // namespace

int bench_command(const driver::Modules& modules, Flags& flags) {
    std::string name;
    std::string selector = "auto";
    std::string json_file;
    flags.add_operand("MODULE", name, false);
    flags.add_device(selector);
    flags.add("json", json_file, "also write the results to this file");
    if (!flags.parse()) return 0;
    const driver::Modules chosen = name.empty() ? modules : driver::Modules{driver::find_module(modules, name)};
    if (!json_file.empty() && !runtime::can_write(json_file))
        throw InputError(fmt::format("--json: cannot write '{}'", json_file));
    const runtime::DeviceInfo device = runtime::select_device(selector);

    fmt::print("{}\n{:<9}{:<29}{:<10}{:>10}{:>9}{:>11}{:>11}   {}\n", runtime::describe(device), "module", "case",
               "precision", "us/step", "GB/s", "of copy", "vs theory", "throughput");
    const driver::Json results = driver::run_benchmarks(chosen, device, print_row);
    fmt::print("copy rate: {:.4g} GB/s\n", results.at("copy_gigabytes_per_second").get<double>());
    if (!json_file.empty()) runtime::write_file(json_file, results.dump(2) + '\n');
    return 0;
}

}  // namespace fieldkiln::cli
