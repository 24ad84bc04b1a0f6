// What a case asks for, in SI units.
#pragma once

#include <fieldkiln/maxwell/excitation.hpp>
#include <fieldkiln/maxwell/monitors.hpp>
#include <fieldkiln/maxwell/time_step.hpp>

namespace fieldkiln::maxwell {

inline constexpr const char* table_file = "table.csv";
inline constexpr const char* spectra_file = "spectra.csv";
inline constexpr const char* s_parameters_file = "s_parameters.csv";
inline constexpr const char* far_field_file = "far_field.csv";
inline constexpr const char* cross_sections_file = "cross_sections.csv";
inline constexpr const char* cells_ending = ".vtu";
inline constexpr const char* slice_ending = ".slice.vti";

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

struct Plane {
    std::size_t normal = 0;
    double position = 0;
};

struct Problem {
    struct Resonances {
        std::size_t probe = 0;
        Band band;
        double from = 0;
    };
    /// Its surface and frequencies are the last of `Watch::transforms`.
    struct Pattern {
        std::vector<double> theta;  ///< in degrees
        std::vector<double> phi;
    };

    std::shared_ptr<const Coupling> coupling;
    FieldFunctions initial;       ///< may be empty
    std::vector<Signal> signals;  ///< those of the sources, then of the ports
    std::vector<IncidentWave> plane_waves;
    /// Each gets fields of its own: one for each of `driven`, or else just one. Tables and snapshots show the first.
    std::vector<Sources> runs;
    std::vector<std::size_t> driven;  ///< the ports of [s_parameters]

    /// Its frequencies are those of [fourier], then those of [s_parameters]. With [fourier], each of its fluxes has a
    /// transform.
    Watch watch;
    std::vector<std::string> probe_names;
    std::vector<std::string> flux_names;
    std::size_t fourier_points = 0;
    std::optional<Resonances> resonances;
    std::optional<Pattern> pattern;
    Plane slice;

    StableStep stable;
    double dt = 0;

    [[nodiscard]] const mesh::Tetrahedra& mesh() const { return coupling->mesh(); }
    /// Of one run.
    [[nodiscard]] std::size_t dofs() const;
    [[nodiscard]] bool has_transforms() const { return !watch.frequencies.empty() || !watch.transforms.empty(); }
    /// When the last signal has ended at the last of its faces; infinite if that is not known.
    [[nodiscard]] double quiet_time() const;
    /// The later runs serve only the S-parameters.
    [[nodiscard]] Watch watch_of(std::size_t run) const {
        return run == 0 ? watch : Watch{.ports = watch.ports, .frequencies = watch.frequencies};
    }
    /// The columns of the probes and the ports.
    [[nodiscard]] std::vector<std::string> signal_names() const;
};

}  // namespace fieldkiln::maxwell
