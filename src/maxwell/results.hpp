#pragma once

#include <fieldkiln/driver/module.hpp>
#include <fieldkiln/numerics/resonances.hpp>

#include "problem.hpp"

namespace fieldkiln::maxwell {

/// What the runs of a Problem have measured.
struct Findings {
    double time = 0;
    std::vector<double> energies;  ///< these three have one for each run
    std::vector<double> peak_energies;
    std::vector<Spectra> spectra;
    std::function<SurfaceSpectrum(std::size_t transform, std::size_t frequency)> surface_spectrum;
    numerics::Resonances resonances;
};

[[nodiscard]] std::vector<std::string> result_files(const Problem& problem);

/// Writes `files`, the paths of `result_files`, and returns the summary's results.
[[nodiscard]] driver::Json write_results(const Problem& problem, const Findings& findings,
                                         std::span<const std::filesystem::path> files,
                                         std::vector<std::string>& warnings);

/// "S21", for ports counted from 0.
[[nodiscard]] std::string s_name(std::size_t to, std::size_t from, std::size_t ports);

}  // namespace fieldkiln::maxwell
