// How strong and how quick a magnet's fields and currents get, which bounds the time step.
#pragma once

#include <fieldkiln/llg/cells.hpp>
#include <fieldkiln/llg/time_step.hpp>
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

/// Examines the times from 0 to `end`; for a drive that varies in space too, at the cell where it is strongest. Throws
/// ParameterError if the temperature turns negative.
[[nodiscard]] DriveSurvey survey_drives(const Cells& cells, double end);

/// Calls `visit` for each distinct cell with a Model at least as stiff and hot, and a field at least as strong as the
/// applied and demagnetising fields, the DMI and the spin torques together.
void for_each_worst_case(const Cells& cells, const DrivePeaks& peaks,
                         const std::function<void(const Model&, double field)>& visit);

}  // namespace fieldkiln::llg
