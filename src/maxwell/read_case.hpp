// The steps from a case to a Problem, in their order. Each records the defaults that it works out.
#pragma once

#include "entry.hpp"
#include "problem.hpp"

namespace fieldkiln::maxwell {

/// Those of the sources, then of the ports; or the one pulse of [s_parameters].
[[nodiscard]] std::vector<Signal> read_signals(const Entry& root);

/// The frequencies of a section with `band` and `points`, or `frequencies`.
[[nodiscard]] std::vector<double> read_frequencies(const Entry& section, std::span<const Signal> signals);

/// The section's `band`, or else that of the first signal.
[[nodiscard]] Band read_band(const Entry& section, std::span<const Signal> signals);

void read_materials(const Entry& root, Model& model);

/// Sets `coupling` and the ports of `watch`.
void read_model(const Entry& root, Problem& problem);

/// Sets `initial`, `plane_waves`, `runs` and `driven`.
void read_sources(const Entry& root, Problem& problem);

/// Sets `stable` and `dt`.
void choose_step(const Entry& root, Problem& problem, std::vector<std::string>& warnings);

/// Sets all that is measured.
void read_monitors(const Entry& root, Problem& problem);

/// Refuses a probe or a dipole that lies where the fields jump. It only warns of a probe between two materials.
void check_placement(const Entry& root, const Problem& problem, std::vector<std::string>& warnings);

/// The highest frequency that the results are to cover, or else that of the signals; 0 if none is known.
[[nodiscard]] double top_frequency(const Problem& problem);

/// Warns if the mesh is too coarse for that frequency.
void check_resolution(const Problem& problem, std::vector<std::string>& warnings);

}  // namespace fieldkiln::maxwell
