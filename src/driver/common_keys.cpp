#include <fieldkiln/driver/common_keys.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fieldkiln::driver {

using io::Bound;
using io::Type;

io::Schema full_schema(const Module& module) {
    io::Schema schema{
        {.path = "module",
         .type = Type::choice,
         .choices = {module.name},
         .required = true,
         .doc = "The physics to solve."},
        {.path = "precision",
         .type = Type::choice,
         .choices = {"single", "double"},
         .fallback = "\"double\"",
         .doc = "Of the state and the arithmetic on the device."},
    };
    const io::Schema sections{
        {.path = "constants",
         .type = Type::constants,
         .doc = "Names for numbers, vectors and matrices, for use in any expression. They may use one another."},
        {.path = "time", .type = Type::table, .doc = "How far to run, and in what steps."},
        {.path = "time.end",
         .bound = Bound::not_negative,
         .unit = "s",
         .required = true,
         .alternatives = {"steps"},
         .doc = "The time at which to stop. The last step is shortened to meet it."},
        {.path = "time.steps",
         .type = Type::integer,
         .bound = Bound::not_negative,
         .alternatives = {"end"},
         .doc = "The number of steps to take, in place of `end`."},
        {.path = "time.dt",
         .bound = Bound::positive,
         .unit = "s",
         .doc = "A fixed time step. Without it the module picks steps that are stable and accurate."},
        {.path = "output", .type = Type::table, .fallback = "{}", .doc = "What is written, and how often."},
        {.path = "output.table_every",
         .bound = Bound::positive,
         .unit = "s",
         .doc = "Rows of table.csv fall exactly on multiples of this time. Without it there is a row every so many "
                "steps, and one at the end."},
        {.path = "output.fields_every",
         .bound = Bound::not_negative,
         .unit = "s",
         .doc =
             "Snapshots fall exactly on multiples of this time; 0 writes none. Without it there is one, at the end."},
        {.path = "output.checkpoint_every",
         .bound = Bound::positive,
         .unit = "s of wall time",
         .fallback = "600",
         .doc = "Time between checkpoints. One is also written at the end, and on SIGINT or SIGTERM."},
    };
    schema.insert(schema.end(), module.schema.begin(), module.schema.end());
    schema.insert(schema.end(), sections.begin(), sections.end());

    // A module may add keys to the shared sections: put each key below its heading, after the driver's own.
    const auto section_of = [](const io::Key& key) { return key.path.substr(0, key.path.find('.')); };
    const auto place = [&, declared = schema](const io::Key& key) {
        return std::pair(std::ranges::find(declared, section_of(key), &io::Key::path) - declared.begin(),
                         std::ranges::find(sections, key.path, &io::Key::path) == sections.end());
    };
    std::ranges::stable_sort(schema, {}, place);
    return schema;
}

io::Case::SchemaOf schemas_of(const Modules& modules) {
    return [&modules](const std::string& name) { return full_schema(find_module(modules, name)); };
}

io::Schema grid_keys() {
    return {
        {.path = "grid",
         .type = Type::table,
         .required = true,
         .doc = "A box of equal cells, with its lowest corner at the origin."},
        {.path = "grid.cells",
         .type = Type::integer,
         .shape = {3},
         .bound = Bound::positive,
         .required = true,
         .doc = "The number of cells along x, y and z."},
        {.path = "grid.cell_size",
         .shape = {3},
         .bound = Bound::positive,
         .unit = "m",
         .required = true,
         .doc = "The edges of one cell."},
        {.path = "grid.periodic",
         .type = Type::choice,
         .shape = {io::any_length},
         .choices = {"x", "y", "z"},
         .fallback = "[]",
         .doc = "The axes that wrap round. The others have open faces."},
    };
}

double settle_time_step(io::Case& input, double longest) {
    // Three digits, rounded down.
    const int exponent = static_cast<int>(std::floor(std::log10(longest))) - 2;
    const std::string digits = fmt::format("{:.0f}e{}", std::floor(longest / std::pow(10.0, exponent)), exponent);
    double dt = longest;
    std::from_chars(digits.data(), digits.data() + digits.size(), dt);
    for (const char* key : {"output.table_every", "output.fields_every"}) {
        const double period = input.optional_number(key).value_or(0);
        if (period == 0) continue;
        dt = period / std::ceil(period / longest);
        break;
    }
    input.set_default("time.dt", fmt::format("{}", dt));
    return input.number("time.dt");
}

}  // namespace fieldkiln::driver
