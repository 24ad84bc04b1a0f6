#include <fieldkiln/cli/program.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/text.hpp>

#include "commands.hpp"

namespace fieldkiln::cli {
namespace {

struct Command {
    std::string_view name;
    std::string_view arguments;
    std::string_view purpose;
    int (*function)(const driver::Modules&, Flags&);
};

constexpr std::array commands{
    Command{"run", "CASE [OPTIONS]", "run a case and write its results and report", run_command},
    Command{"check", "CASE [OPTIONS]", "validate a case; print its sizes, memory, time step and step count",
            check_command},
    Command{"devices", "", "list the OpenCL devices", devices_command},
    Command{"example", "[NAME]", "list the examples, or copy one to the current folder", example_command},
    Command{"help", "[MODULE]", "list a module's keys, with units and defaults", help_command},
    Command{"report", "DIR", "write a run's report.html again", report_command},
    Command{"bench", "[MODULE] [OPTIONS]", "measure speed on a device", bench_command},
    Command{"llg3d", "[FLAGS]", "run with the flags and result file of the Python package llg3d", llg3d_command},
};

int dispatch(const driver::Modules& modules, const std::vector<std::string>& arguments) {
    if (arguments.empty()) throw InputError("no command given\n" + overview(modules));
    const std::string& name = arguments.front();
    if (name == "--help" || name == "-h" || name == "--version") {
        fmt::print("{}\n", name == "--version" ? "fieldkiln " + driver::version() : overview(modules));
        return 0;
    }
    std::vector<std::string> names;
    for (const Command& command : commands) {
        names.emplace_back(command.name);
        if (command.name != name) continue;
        Flags flags(fmt::format("Usage: fieldkiln {} {}", name, command.arguments),
                    {arguments.begin() + 1, arguments.end()});
        return command.function(modules, flags);
    }
    throw InputError(
        fmt::format("unknown command '{}'{}\n{}", name, runtime::did_you_mean(name, names), overview(modules)));
}

}  // namespace

std::string overview(const driver::Modules& modules) {
    std::string text = "Usage: fieldkiln COMMAND ...    (each command takes --help)\n\nCommands:\n";
    for (const Command& command : commands) {
        text += fmt::format("  {:<26}{}\n", fmt::format("{} {}", command.name, command.arguments), command.purpose);
    }
    text += "\nModules:";
    for (const driver::Module& module : modules) text += fmt::format("\n  {:<8}{}", module.name, module.summary);
    return text;
}

int run_program(const driver::Modules& modules, const std::vector<std::string>& arguments) {
    const auto fail = [](const char* message, int status) {
        std::fflush(stdout);
        std::fprintf(stderr, "error: %s\n", message);
        return status;
    };
    try {
        return dispatch(modules, arguments);
    } catch (const InputError& error) {
        return fail(error.what(), 2);
    } catch (const std::bad_alloc&) {
        return fail("the host is out of memory; run a smaller case", 1);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}

}  // namespace fieldkiln::cli
