// devices, example and help.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fieldkiln/cli/examples.hpp>
#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/driver/text_table.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fieldkiln/runtime/text.hpp>

#include "commands.hpp"

namespace fieldkiln::cli {

namespace {

namespace fs = std::filesystem;

/// An example is a case, and the other files with its stem.
void copy_example(const fs::path& case_file) {
    std::map<std::string, std::string_view> files;
    for (const auto& [path, text] : examples::all) {
        if (fs::path(path).stem() == case_file.stem()) files[fs::path(path).filename()] = text;
    }
    std::vector<std::string> names;
    for (const auto& [file, text] : files) {
        names.push_back(file);
        if (fs::exists(fs::symlink_status(file)))
            throw InputError(fmt::format("'{}' is already here; it was left as it is", file));
    }
    for (const auto& [file, text] : files) runtime::write_file(file, text);
    fmt::print("wrote {}; run it with: fieldkiln run {}\n", fmt::join(names, ", "), case_file.string());
}

}  // namespace

int devices_command(const driver::Modules& /*modules*/, Flags& flags) {
    if (!flags.parse()) return 0;
    const auto devices = runtime::list_devices();
    const std::string best = runtime::select_device(devices, "auto").selector;
    driver::TextTable table{.header = {"selector", "name", "fp64", "memory", "largest buffer", "platform"}};
    for (const runtime::DeviceInfo& device : devices) {
        table.rows.push_back({device.selector, device.name, device.fp64 ? "yes" : "no",
                              runtime::format_bytes(static_cast<double>(device.memory)),
                              runtime::format_bytes(static_cast<double>(device.max_buffer)), device.platform});
    }
    fmt::print("{}\nauto selects {}\n", table.aligned(), best);
    return 0;
}

int example_command(const driver::Modules& /*modules*/, Flags& flags) {
    std::string name;
    flags.add_operand("NAME", name, false);
    if (!flags.parse()) return 0;
    driver::TextTable list;
    std::vector<std::string> names;
    for (const auto& [path, text] : examples::all) {
        const fs::path file = fs::path(path).filename();
        if (file.extension() != ".toml") continue;
        names.push_back(file.stem());
        // An example starts with a one-line comment that says what it is.
        list.rows.push_back({names.back(), std::string(text.substr(2, text.find('\n') - 2))});
        if (name != names.back() && name != file) continue;
        copy_example(file);
        return 0;
    }
    if (!name.empty()) {
        throw InputError(
            fmt::format("there is no example '{}'{}\n{}", name, runtime::did_you_mean(name, names), list.aligned()));
    }
    fmt::print("{}", list.aligned());
    return 0;
}

int help_command(const driver::Modules& modules, Flags& flags) {
    std::string name;
    bool markdown = false;
    flags.add_operand("MODULE", name, false);
    flags.add("markdown", markdown, "print the manual's reference page");
    if (!flags.parse()) return 0;
    if (name.empty()) {
        fmt::print("{}\n", overview(modules));
        return 0;
    }
    const driver::Module& module = driver::find_module(modules, name);
    const io::Schema schema = driver::full_schema(module);
    if (markdown) {
        fmt::print("# Keys of `{0}`\n\nThis page is the output of `fieldkiln help {0} --markdown`.\n{1}", name,
                   io::help_markdown(schema));
    } else {
        fmt::print("{}\nAny number may be a string that holds an expression.\n\n{}", module.summary,
                   io::help_text(schema));
    }
    return 0;
}

}  // namespace fieldkiln::cli
