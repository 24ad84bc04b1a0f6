#include <fieldkiln/driver/module.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fieldkiln/runtime/text.hpp>

namespace fieldkiln::driver {

const Module& find_module(const Modules& modules, std::string_view name) {
    std::vector<std::string> names;
    for (const Module& module : modules) {
        if (module.name == name) return module;
        names.push_back(module.name);
    }
    throw InputError(fmt::format("{}; expected \"{}\"{}",
                                 name.empty() ? "no module is named" : fmt::format("there is no module '{}'", name),
                                 fmt::join(names, "\" or \""), runtime::did_you_mean(name, names)));
}

std::string version() { return FIELDKILN_VERSION; }

}  // namespace fieldkiln::driver
