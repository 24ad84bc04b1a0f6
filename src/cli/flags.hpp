#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace fieldkiln::cli {

/// One command's arguments. Declare them, with their defaults already in the variables, then call `parse`.
class Flags {
public:
    /// `usage` heads the help text.
    Flags(std::string usage, std::vector<std::string> arguments);
    ~Flags();
    Flags(const Flags&) = delete;
    Flags& operator=(const Flags&) = delete;

    /// T is std::string, double, std::int64_t, bool (a switch) or std::vector<std::string> (may be repeated).
    template <class T>
    void add(const std::string& name, T& variable, const char* help);
    void add_device(std::string& selector) { add("device", selector, "auto, cpu, gpu or gpu:N"); }
    /// The one argument without a flag, called `name` in messages.
    void add_operand(const std::string& name, std::string& variable, bool required);

    /// False if it printed the help instead. Throws InputError.
    [[nodiscard]] bool parse();

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace fieldkiln::cli
