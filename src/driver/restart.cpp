#include "restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fieldkiln/driver/common_keys.hpp>
#include <fieldkiln/driver/file_names.hpp>

namespace fieldkiln::driver {
namespace {

io::Case stored_case(const Modules& modules, const io::Checkpoint& checkpoint, const std::filesystem::path& folder) {
    const auto& text = checkpoint.get<char>("run.case");
    return {{text.begin(), text.end()}, (folder / files::checkpoint).string(), schemas_of(modules)};
}

void require_same_case(const io::Case& before, const Job& job) {
    const io::Case& now = job.input;
    std::vector<std::string> changeable{"time.end", "time.steps", "output.checkpoint_every"};
    changeable.insert(changeable.end(), job.module.changeable_keys.begin(), job.module.changeable_keys.end());
    auto old_values = before.values();
    auto new_values = now.values();
    for (const auto& entry : old_values) new_values.try_emplace(entry.first, "absent");
    for (const std::string& key : changeable) new_values.erase(key);
    // A run that had no [time] stands at t = 0, and may go on in any way.
    if (!before.has("time"))
        std::erase_if(new_values, [](const auto& entry) { return entry.first.starts_with("time."); });
    for (const auto& [key, value] : new_values) {
        const std::string& old_value = old_values.try_emplace(key, "absent").first->second;
        if (value == old_value) continue;
        now.fail(key, fmt::format("is {:.80}, but was {:.80} in the run to resume; only {} may change", value,
                                  old_value, fmt::join(changeable, ", ")));
    }
}

}  // namespace

void store(io::Checkpoint& checkpoint, const io::Case& input, const Position& position) {
    const std::string text = input.to_toml();
    checkpoint.put("run.case", std::vector<char>(text.begin(), text.end()));
    checkpoint.put("run.steps", std::vector{position.clock.steps, position.clock.steps_since_anchor});
    checkpoint.put("run.anchor", std::vector{position.clock.anchor});
    checkpoint.put("run.table_sizes", position.table_sizes);
    checkpoint.put("run.snapshot_times", position.snapshot_times);
}

void inherit_time_step(const Modules& modules, const io::Checkpoint& checkpoint, const std::filesystem::path& folder,
                       io::Case& input) {
    if (!input.has("time")) return;
    for (const auto& [key, value] : stored_case(modules, checkpoint, folder).values()) {
        if (key.starts_with("time.") && key != "time.end" && key != "time.steps") input.set_default(key, value);
    }
}

void require_same_start(const Modules& modules, const Job& job, const std::filesystem::path& folder) {
    if (!std::filesystem::exists(folder / files::input)) return;
    const io::Case stored = io::Case::load(folder / files::input, schemas_of(modules));
    require_same_case(stored, job);
    if (std::filesystem::exists(folder / files::summary) && stored.values() != job.input.values()) {
        throw InputError(fmt::format(
            "'{}' holds a run that has ended but has no checkpoint to go on from; use --force to replace it",
            folder.string()));
    }
}

Position resume_position(const Modules& modules, const io::Checkpoint& checkpoint, const Job& job,
                         const std::filesystem::path& folder) {
    require_same_case(stored_case(modules, checkpoint, folder), job);
    const auto& steps = checkpoint.get<std::uint64_t>("run.steps", 2);
    Position position{{steps[0], checkpoint.get<double>("run.anchor", 1)[0], steps[1]},
                      checkpoint.get<std::uint64_t>("run.table_sizes", job.plan.tables.size()),
                      checkpoint.get<double>("run.snapshot_times")};

    Clock clock = job.clock();
    clock.restore(position.clock);
    if (clock.beyond_end()) {
        job.input.fail(job.input.has("time.steps") ? "time.steps" : "time.end",
                       fmt::format("the run to resume is already past it, at t = {:.6g} s after {} steps", clock.time(),
                                   steps[0]));
    }
    for (std::size_t i = 0; i < job.plan.tables.size(); ++i) {
        const std::filesystem::path table = folder / job.plan.tables[i].file;
        if (!std::filesystem::exists(table) || std::filesystem::file_size(table) < position.table_sizes[i]) {
            throw InputError(
                fmt::format("cannot resume: '{}' is missing or shorter than at the checkpoint; restore it, "
                            "or start again with --force",
                            table.string()));
        }
    }
    return position;
}

}  // namespace fieldkiln::driver
