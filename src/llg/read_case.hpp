// The parts of a case that describe the magnet. Each throws InputError at the offending key.
#pragma once

#include <fieldkiln/io/case.hpp>
#include <fieldkiln/llg/cells.hpp>

namespace fieldkiln::llg {

[[nodiscard]] inline std::size_t axis_index(const std::string& name) {
    return static_cast<std::size_t>(name.front() - 'x');
}

/// All but its temperatures and its mask.
[[nodiscard]] Magnet read_magnet(const io::Case& input);

/// Records the default start in a case that gives none.
void choose_start(io::Case& input);

/// m as an expression of position. A file's empty cells go into the magnet's mask.
[[nodiscard]] expr::Value read_initial(const io::Case& input, Magnet& magnet, std::vector<std::string>& warnings);

[[nodiscard]] std::string key_of(const ParameterError& error, const io::Case& input);

/// Writes into the case what a preset or a worked-out default supplied.
void record_defaults(const Magnet& magnet, io::Case& input);

}  // namespace fieldkiln::llg
