// The columns of a run's tables, and their rows.
#pragma once

#include <fieldkiln/driver/module.hpp>

#include "problem.hpp"

namespace fieldkiln::llg {

/// table.csv, then one profile for each of `setup.profile_axes`.
[[nodiscard]] std::vector<driver::TablePlan> table_plans(const Problem& problem, const io::Case& input);

/// A row of table.csv, without the columns of a loop. `charges` are used if the table has them.
[[nodiscard]] std::vector<double> table_row(const Problem& problem, double t, std::span<const Observation> systems,
                                            std::span<const double> charges);

/// The rows of one profile, from its means by [system][position].
void write_profile(io::TableWriter& writer, const Grid& grid, std::size_t axis, double t,
                   std::span<const Vector> means);

}  // namespace fieldkiln::llg
