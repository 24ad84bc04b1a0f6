#include "flags.hpp"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <boost/range/adaptor/reversed.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/text.hpp>
#include <iostream>
#include <set>

namespace fieldkiln::cli {

namespace po = boost::program_options;

struct Flags::Data {
    std::string usage;
    std::vector<std::string> arguments;
    po::options_description options{"Options", 110};
    std::set<std::string> repeatable;
    std::string operand_name;
    std::string* operand = nullptr;
    bool operand_required = false;
};

Flags::Flags(std::string usage, std::vector<std::string> arguments)
    : data_(std::make_unique<Data>(Data{std::move(usage), std::move(arguments)})) {}

Flags::~Flags() = default;

template <class T>
void Flags::add(const std::string& name, T& variable, const char* help) {
    po::typed_value<T>* value = nullptr;
    if constexpr (std::same_as<T, bool>) {
        value = po::bool_switch(&variable);
    } else if constexpr (std::same_as<T, std::vector<std::string>>) {
        value = po::value(&variable);
        data_->repeatable.insert(name);
    } else {
        value = po::value(&variable)->default_value(variable, fmt::format("{}", variable));
    }
    data_->options.add_options()(name.c_str(), value, help);
}

template void Flags::add(const std::string&, std::string&, const char*);
template void Flags::add(const std::string&, double&, const char*);
template void Flags::add(const std::string&, std::int64_t&, const char*);
template void Flags::add(const std::string&, bool&, const char*);
template void Flags::add(const std::string&, std::vector<std::string>&, const char*);

void Flags::add_operand(const std::string& name, std::string& variable, bool required) {
    data_->operand_name = name;
    data_->operand = &variable;
    data_->operand_required = required;
}

bool Flags::parse() {
    bool help = false;
    add("help,h", help, "print this");
    std::vector<std::string> operands;
    try {
        po::parsed_options parsed = po::command_line_parser(data_->arguments).options(data_->options).run();
        operands = po::collect_unrecognized(parsed.options, po::include_positional);
        // As in most programs, a later flag replaces an earlier one.
        std::set<std::string> seen;
        for (po::option& option : boost::adaptors::reverse(parsed.options)) {
            if (option.string_key.empty() || data_->repeatable.contains(option.string_key)) continue;
            option.unregistered = !seen.insert(option.string_key).second;
        }
        po::variables_map values;
        po::store(parsed, values);
        po::notify(values);
    } catch (const po::unknown_option& error) {
        std::vector<std::string> names;
        for (const auto& option : data_->options.options()) names.push_back("--" + option->long_name());
        throw InputError(error.what() + runtime::did_you_mean(error.get_option_name(), names));
    } catch (const po::error& error) {
        throw InputError(error.what());
    }
    if (help) {
        std::cout << data_->usage << "\n\n" << data_->options;
        return false;
    }
    const std::size_t most = data_->operand == nullptr ? 0 : 1;
    if (operands.size() > most)
        throw InputError(fmt::format("unexpected argument '{}'\n{}", operands[most], data_->usage));
    if (operands.empty() && data_->operand_required)
        throw InputError(fmt::format("{} is missing\n{}", data_->operand_name, data_->usage));
    if (!operands.empty()) *data_->operand = operands[0];
    return true;
}

}  // namespace fieldkiln::cli
