// Joins source files and builds them, through the binary cache.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fieldkiln/runtime/kernels.hpp>
#include <fieldkiln/runtime/quirks.hpp>
#include <fieldkiln/runtime/stopwatch.hpp>

#include "binary_cache.hpp"
#include "handles.hpp"

namespace fieldkiln::runtime {
namespace {

std::string join(const std::vector<EmbeddedFile>& files) {
    std::string text;
    for (const auto& file : files) text += fmt::format("#line 1 \"{}\"\n{}\n", file.path, file.text);
    return text;
}

/// NVIDIA's compiler ignores #line and reports "<kernel>:N:", counting through the joined text.
std::string with_our_lines(std::string log, const std::vector<EmbeddedFile>& files) {
    constexpr std::string_view mark = "<kernel>:";
    for (std::size_t at = log.find(mark); at != std::string::npos; at = log.find(mark, at + 1)) {
        std::ptrdiff_t line = 0;
        const char* end = std::from_chars(log.data() + at + mark.size(), log.data() + log.size(), line).ptr;
        for (const auto& file : files) {
            const std::ptrdiff_t lines = std::ranges::count(file.text, '\n') + 2;  // with what `join` adds
            if (line <= lines) {
                log.replace(at, static_cast<std::size_t>(end - log.data()) - at,
                            fmt::format("{}:{}", file.path, line - 1));
                break;
            }
            line -= lines;
        }
    }
    return log;
}

std::string build_options(const ProgramSource& source) {
    std::string options = "-cl-std=CL1.2 -cl-kernel-arg-info -w";
    if (source.flush_denormals) options += " -cl-denorms-are-zero";
    if (source.ignore_sign_of_zero) options += " -cl-no-signed-zeros";
    if (source.max_registers > 0)
        options += fmt::format(" -cl-nv-maxrregcount={} -DREGISTER_LIMIT", source.max_registers);
    for (const auto& [name, value] : source.defines) options += fmt::format(" -D{}={}", name, value);
    return options;
}

/// With FIELDKILN_DUMP_KERNELS set to a folder, each program is saved there as one file that compiles on its own.
void dump_if_asked(const ProgramSource& source, Precision precision) {
    const char* folder = std::getenv("FIELDKILN_DUMP_KERNELS");
    if (folder == nullptr) return;
    std::string text;
    for (const auto& [name, value] : source.defines) text += fmt::format("#define {} {}\n", name, value);
    text += join(source.files);
    const auto stem = std::filesystem::path(source.files.back().path).stem().string();
    std::filesystem::create_directories(folder);
    write_file(fmt::format("{}/{}-{:016x}.{}.cl", folder, stem, std::hash<std::string>{}(text), name_of(precision)),
               text);
}

std::optional<cl::Program> build_binary(const cl::Context& context, const cl::Device& device, const std::string& binary,
                                        const std::string& options) {
    cl_int status = CL_SUCCESS;
    cl::Program program(context, {device}, {{binary.begin(), binary.end()}}, nullptr, &status);
    if (status != CL_SUCCESS || program.build({device}, options.c_str()) != CL_SUCCESS) return std::nullopt;
    return program;
}

}  // namespace

std::filesystem::path default_cache_folder() {
    if (const char* folder = std::getenv("FIELDKILN_CACHE_DIR")) return folder;
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "fieldkiln"}, {"HOME", ".cache/fieldkiln"}}) {
        const char* base = std::getenv(variable);
        if (base != nullptr && *base != '\0') return std::filesystem::path(base) / below;
    }
    return {};
}

Program Device::build(const ProgramSource& source, Precision precision) {
    require_precision(info_, precision);
    const Stopwatch watch;
    ProgramSource whole = source;
    whole.files.insert(whole.files.begin(), kernels::prelude);
    whole.define("DOUBLE_PRECISION", precision == Precision::float64);
    whole.define("BUILTIN_PREFETCH", quirks::takes_builtin_prefetch(info_));
    if (!quirks::takes_register_limit(info_)) whole.max_registers = 0;
    dump_if_asked(whole, precision);

    const std::string text = join(whole.files);
    const std::string options = build_options(whole);
    const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}", info_.platform, info_.name, info_.driver, options, text);
    const bool caching = !options_.cache_folder.empty();

    std::optional<cl::Program> built;
    if (const auto binary = caching ? load_binary(options_.cache_folder, key) : std::nullopt) {
        built = build_binary(handle_->context, handle_->device, *binary, options);
    }
    Program program;
    program.cached_ = built.has_value();
    if (!built) {
        const std::string_view name = whole.files.back().path;
        cl_int status = CL_SUCCESS;
        built.emplace(handle_->context, text, false, &status);
        check(status, "load", name);
        if (status = built->build({handle_->device}, options.c_str()); status != CL_SUCCESS) {
            throw DeviceError(fmt::format(
                "cannot build {} for {} (OpenCL error {}):\n{}\noptions: {}", name, describe(info_), status,
                with_our_lines(built->getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle_->device), whole.files), options));
        }
        const auto binaries = caching ? built->getInfo<CL_PROGRAM_BINARIES>() : cl::Program::Binaries{};
        if (!binaries.empty() && !binaries[0].empty()) {
            store_binary(options_.cache_folder, key, {binaries[0].begin(), binaries[0].end()});
        }
    }
    program.device_ = this;
    program.handle_ = std::make_shared<Program::Handle>(Program::Handle{*built, precision, whole.max_registers});
    build_seconds_ += watch.seconds();
    return program;
}

}  // namespace fieldkiln::runtime
