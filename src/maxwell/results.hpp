#pragma once

#include <fieldkiln/driver/module.hpp>
#include <fieldkiln/numerics/resonances.hpp>

#include "problem.hpp"

namespace fieldkiln::maxwell {

/// What the runs of a Problem have measured.
struct Findings {
    double time = 0;
    /// The energy of each run, and then the sum of E^2 + (Z0 H)^2 over the probes: near a dipole the energy peaks far
    /// above what it radiates.
    std::vector<double> levels;
    std::vector<double> peak_levels;
    std::vector<Spectra> spectra;  ///< of each run
    std::function<SurfaceSpectrum(std::size_t transform, std::size_t frequency)> surface_spectrum;
    numerics::Resonances resonances;
};

[[nodiscard]] std::vector<std::string> result_files(const Problem& problem);

/// Writes `files`, the paths of `result_files`, and returns the summary's results.
[[nodiscard]] driver::Json write_results(const Problem& problem, const Findings& findings,
                                         std::span<const std::filesystem::path> files,
                                         std::vector<std::string>& warnings);

/// The part of that which comes from Fourier transforms.
void add_spectral_results(const Problem& problem, const Findings& findings, const std::filesystem::path& folder,
                          driver::Json& results, std::vector<std::string>& warnings);

}  // namespace fieldkiln::maxwell
