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

/// Where a simulation writes what it finds before t = 0.
struct Outputs {
    std::span<io::TableWriter> tables;     ///< those of `Plan::tables`
    std::function<void(double)> snapshot;  ///< of the present state, under this time
};

/// Gives the first time after its argument at which a step must end, or infinity.
using NextStop = std::function<double(double)>;

/// A case on a device. Any call may throw Error to stop the run; a non-finite value must.
class Simulation {
public:
    virtual ~Simulation() = default;

    /// Does a little of the work that comes before t = 0, such as a relaxation, and says how that is going. Gives
    /// nothing once there is none left. A checkpoint may come between two calls, or after a ConvergenceError.
    [[nodiscard]] virtual std::optional<std::string> prepare(const Outputs&) { return std::nullopt; }
    /// Queues the step from t to t + dt.
    virtual void advance(double t, double dt) = 0;
    /// With `Plan::adaptive`, in place of `advance`: takes a step of its own choice, and returns the time reached.
    [[nodiscard]] virtual double adapt(double, const NextStop&) { throw Error("this module has no adaptive steps"); }
    /// With `Plan::adaptive`: a bound on the next step.
    [[nodiscard]] virtual double longest_next_step() { return 0; }
    /// In `Plan::work_unit`, since this object was made.
    [[nodiscard]] virtual double work_done() const = 0;
    /// Adds the present state's rows to `Plan::tables[table]`, at the latest during the next `flush`.
    virtual void record(std::size_t table, double t, io::TableWriter& writer) = 0;
    /// Waits for the device, delivers all rows, and makes sure that the state is finite.
    virtual void flush() = 0;

    /// The rest are called only right after `flush`, or before the first step.
    virtual void write_fields(std::span<const std::filesystem::path> files, double t) = 0;
    /// Everything that the run needs to go on bit for bit. Names that start with "run." are the driver's.
    virtual void save(io::Checkpoint& checkpoint) = 0;
    virtual void restore(const io::Checkpoint& checkpoint) = 0;
    /// The summary's `results` at time t. Adds to `warnings` what a reader of them must know, and writes `files`,
    /// those of `Plan::result_files`.
    [[nodiscard]] virtual Json results(double t, std::vector<std::string>& warnings,
                                       std::span<const std::filesystem::path> files) = 0;
};

struct TablePlan {
    std::string file;
    std::vector<std::string> columns;
    Cadence cadence;
};

/// What a case comes to, worked out without touching the device.
struct Plan {
    double dt = 1;  ///< if `adaptive`, the longest
    bool adaptive = false;
    std::vector<std::pair<std::string, std::string>> facts;  ///< for `fieldkiln check`
    std::vector<std::string> warnings;
    std::vector<runtime::MemoryNeed> memory;
    std::string work_unit;  ///< plural: "node-steps"
    std::vector<TablePlan> tables;
    Cadence snapshots;
    /// A snapshot is one file for each of these endings. The first is the one for ParaView.
    std::vector<std::string> field_endings;
    std::vector<std::string> result_files;  ///< written whole when the run stops
    /// Called at most once.
    std::function<std::unique_ptr<Simulation>(runtime::Device&)> create;
};

/// A finished run's files, as the report sees them.
struct RunFolder {
    std::filesystem::path path;
    const io::Case& input;
    const Json& results;                  ///< null if the run failed
    std::vector<io::Snapshot> snapshots;  ///< those that are still there; their files are relative to `path`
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
    /// Its keys that a resumed run may change, since they alter nothing that has been computed.
    std::vector<std::string> changeable_keys;
};

using Modules = std::vector<Module>;

/// Throws InputError, naming the modules there are.
[[nodiscard]] const Module& find_module(const Modules& modules, std::string_view name);

[[nodiscard]] std::string version();

}  // namespace fieldkiln::driver
