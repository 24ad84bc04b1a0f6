#pragma once

#include <concepts>
#include <fieldkiln/runtime/embedded_file.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace fieldkiln::runtime {

class Device;

/// What to compile: the prelude, then `files` in order, with `defines` passed as -D.
struct ProgramSource {
    std::vector<EmbeddedFile> files;
    std::map<std::string, std::string> defines;
    bool flush_denormals = false;
    /// Lets the compiler drop additions of a constant zero.
    bool ignore_sign_of_zero = false;
    /// Per work-item, where the compiler takes such a limit; 0 leaves it the choice.
    std::size_t max_registers = 0;

    /// Defines hold sizes and switches only. Physical values are kernel arguments, so changing one builds nothing.
    template <std::integral T>
    ProgramSource& define(const std::string& name, T value) {
        defines[name] = std::to_string(+value);
        return *this;
    }
};

/// A built program, from `Device::build`.
class Program {
public:
    /// Whether the binary came from the cache on disk.
    [[nodiscard]] bool cached() const noexcept { return cached_; }

private:
    friend class Device;
    friend class UntypedKernel;
    struct Handle;

    Device* device_ = nullptr;
    std::shared_ptr<Handle> handle_;
    bool cached_ = false;
};

}  // namespace fieldkiln::runtime
