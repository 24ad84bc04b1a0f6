#include "tables.hpp"

namespace fieldkiln::llg {
namespace {

std::vector<std::string> columns(const Setup& setup, std::vector<std::string> shared,
                                 const std::vector<std::string>& each) {
    for (std::size_t system = 0; system < setup.systems(); ++system) {
        for (const std::string& name : each) shared.push_back(setup.prefix(system) + name);
    }
    return shared;
}

/// By default, rows resolve the precession at 0 K, and a wide batch gets fewer of them.
driver::Cadence row_cadence(const Problem& problem, const io::Case& input) {
    const Setup& setup = problem.setup;
    if (setup.loop) return {0.0};
    const std::uint64_t cold = setup.adaptive ? 1 : setup.scheme == Scheme::heun ? 20 : 4;
    return {input.optional_number("output.table_every"),
            problem.cells->is_thermal() ? 100 * runtime::ceil_div(setup.systems(), 64) : cold};
}

}  // namespace

std::vector<driver::TablePlan> table_plans(const Problem& problem, const io::Case& input) {
    const Setup& setup = problem.setup;
    const std::vector<std::string> components{"mx", "my", "mz"};
    std::vector<std::string> each = components;
    each.emplace_back("E_total");
    for (const EnergyTerm& term : problem.terms) each.emplace_back(term.column);
    if (setup.charge_column) each.emplace_back("topological_charge");
    if (setup.loop) each.insert(each.end(), {"Bx", "By", "Bz", "max_torque", "iterations"});

    std::vector<driver::TablePlan> tables{{table_file, columns(setup, {"t"}, each), row_cadence(problem, input)}};
    for (const std::size_t axis : setup.profile_axes) {
        tables.push_back({profile_file(axis),
                          columns(setup, {"t", std::string(axis_names[axis])}, components),
                          {input.optional_number("output.profiles_every"), UINT64_MAX}});
    }
    return tables;
}

std::vector<double> table_row(const Problem& problem, double t, std::span<const Observation> systems,
                              std::span<const double> charges) {
    std::vector<double> row{t};
    for (std::size_t system = 0; system < systems.size(); ++system) {
        const Observation& seen = systems[system];
        row.insert(row.end(), {seen.m[0], seen.m[1], seen.m[2], seen.total_energy()});
        for (const EnergyTerm& term : problem.terms) row.push_back(seen.*term.value);
        if (problem.setup.charge_column) row.push_back(charges[system]);
    }
    return row;
}

void write_profile(io::TableWriter& writer, const Grid& grid, std::size_t axis, double t,
                   std::span<const Vector> means) {
    std::vector<double> row;
    for (std::size_t i = 0; i < grid.cells[axis]; ++i) {
        row.assign({t, grid.position(axis, i)});
        for (std::size_t at = i; at < means.size(); at += grid.cells[axis])
            row.insert(row.end(), means[at].begin(), means[at].end());
        writer.add_row(row);
    }
}

}  // namespace fieldkiln::llg
