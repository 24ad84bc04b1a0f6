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
    /// From the start of a rise to the start of the next fall, or the reverse: a longer step could miss a pulse.
    double shortest_swing = std::numeric_limits<double>::infinity();
};

/// Examines the times from 0 to `end`. A drive that varies in space too is followed at the grid's middle and at the
/// cells where its parts of position alone are extreme.
[[nodiscard]] DriveSurvey survey_drives(const Cells& cells, double end);

/// Calls `visit` for each distinct cell with a Model at least as stiff and hot, and a field at least as strong as the
/// applied and demagnetising fields, the DMI and the spin torques together.
void for_each_worst_case(const Cells& cells, const DrivePeaks& peaks,
                         const std::function<void(const Model&, double field)>& visit);

}  // namespace fieldkiln::llg
