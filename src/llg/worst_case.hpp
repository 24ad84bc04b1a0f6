#pragma once

#include <fieldkiln/llg/drive_survey.hpp>

namespace fieldkiln::llg {

/// Calls `visit` for each distinct cell with a Model at least as stiff and hot, and a field at least as strong as the
/// applied and demagnetising fields, the DMI and the spin torques together.
void for_each_worst_case(const Cells& cells, const DrivePeaks& peaks,
                         const std::function<void(const Model&, double field)>& visit);

}  // namespace fieldkiln::llg
