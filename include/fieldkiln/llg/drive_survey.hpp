// How strong and how quick a magnet's fields and currents get, which bounds the time step.
#pragma once

#include <fieldkiln/llg/cells.hpp>
#include <limits>

namespace fieldkiln::llg {

/// The largest magnitudes.
struct DrivePeaks {
    double field = 0;
    double temperature_scale = 0;
    double zhang_li_current = 0;
    double slonczewski_current = 0;
    double spin_orbit_current = 0;
};

struct DriveSurvey {
    DrivePeaks peaks;
    /// A fixed step that follows their fastest part.
    double resolving_step = std::numeric_limits<double>::infinity();
    /// At half its height. An adaptive step of this length has a stage inside every pulse.
    double narrowest_pulse = std::numeric_limits<double>::infinity();
};

/// Examines the times from 0 to `end`; for a drive that varies in space too, at the cell where it changes most. Throws
/// ParameterError if the temperature turns negative.
[[nodiscard]] DriveSurvey survey_drives(const Cells& cells, double end);

}  // namespace fieldkiln::llg
