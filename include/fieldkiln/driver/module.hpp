// What a physics module gives the driver, which does the rest.
#pragma once

#include <fieldkiln/driver/clock.hpp>
#include <fieldkiln/io/case.hpp>
#include <fieldkiln/io/checkpoint.hpp>
#include <fieldkiln/io/table.hpp>
#include <fieldkiln/io/vtk.hpp>
#include <fieldkiln/report/figure.hpp>
#include <fieldkiln/runtime/device.hpp>
#include <nlohmann/json_fwd.hpp>

namespace fieldkiln::driver {

using Json = nlohmann::ordered_json;

/// A case on a device. Any call may throw Error to stop the run; a non-finite value must.
class Simulation {
public:
    virtual ~Simulation() = default;

    /// Queues the step from t to t + dt.
    virtual void advance(double t, double dt) = 0;
    /// Adds the present state's rows to `Plan::tables[table]`, at the latest during the next `flush`.
    virtual void record(std::size_t table, double t, io::TableWriter& writer) = 0;
    /// Waits for the device, delivers all rows, and makes sure that the state is finite.
    virtual void flush() = 0;

    /// The rest are called only right after `flush`, or before the first step.
    virtual void write_fields(const std::filesystem::path& file) const = 0;
    /// Everything that the run needs to go on bit for bit. Names that start with "run." are the driver's.
    virtual void save(io::Checkpoint& checkpoint) const = 0;
    virtual void restore(const io::Checkpoint& checkpoint) = 0;
    /// The summary's `results` at time t. Adds to `warnings` what a reader of them must know.
    [[nodiscard]] virtual Json results(double t, std::vector<std::string>& warnings) = 0;
};

struct TablePlan {
    std::string file;
    std::vector<std::string> columns;
    Cadence cadence;
};

/// What a case comes to, worked out without touching the device.
struct Plan {
    double dt = 0;
    std::vector<std::pair<std::string, std::string>> facts;  ///< for `fieldkiln check`
    std::vector<std::string> warnings;
    std::vector<runtime::MemoryNeed> memory;
    double work_per_step = 0;
    std::string work_unit;  ///< plural: "node-steps"
    std::vector<TablePlan> tables;
    std::string field_extension;
    /// Called at most once.
    std::function<std::unique_ptr<Simulation>(runtime::Device&)> create;
};

/// A finished run's files, as the report sees them.
struct RunFolder {
    std::filesystem::path path;
    const io::Case& input;
    const Json& results;                   ///< null if the run failed
    std::optional<io::Snapshot> snapshot;  ///< the last one; its file is relative to `path`
};

struct BenchmarkResult {
    double seconds_per_step = 0;
    double work_per_step = 0;
    double bytes_per_step = 0;
    double memory_bytes = 0;
    double check_error = 0;  ///< relative, of the answer against theory
};

struct Benchmark {
    std::string name;
    runtime::Precision precision;
    std::string work_unit;
    /// Throws InputError if the device cannot run it, and Error if the answer is wrong.
    std::function<BenchmarkResult(runtime::Device&)> run;
};

struct Module {
    std::string name;
    std::string summary;
    /// Its own keys. The driver adds those that all modules share (`full_schema`).
    io::Schema schema;
    /// Checks what the schema cannot, and fills in the defaults that it works out. Throws InputError.
    std::function<Plan(io::Case&, const runtime::DeviceInfo&, runtime::Precision)> plan;
    std::function<std::vector<report::Figure>(const RunFolder&)> figures;
    std::function<std::vector<Benchmark>(const runtime::DeviceInfo&)> benchmarks;
};

using Modules = std::vector<Module>;

/// Throws InputError, naming the modules there are.
[[nodiscard]] const Module& find_module(const Modules& modules, std::string_view name);

[[nodiscard]] std::string version();

}  // namespace fieldkiln::driver
