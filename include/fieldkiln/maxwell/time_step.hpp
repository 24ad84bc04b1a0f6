#pragma once

#include <string>

#include <fieldkiln/maxwell/coupling.hpp>

namespace fieldkiln::maxwell {

struct StableStep {
    double dt = 0;      ///< in seconds, with a margin
    Index cell = 0;     ///< the one that limits it
    std::string cause;  ///< "its size", "its poles" or "its absorbing layer"
    double spread = 1;  ///< the median inradius over wave speed of all cells, divided by the least
};

/// From the spectrum of the operator round the worst cells. It needs no device, and gives the same on any host.
[[nodiscard]] StableStep stable_step(const Coupling& coupling);

}  // namespace fieldkiln::maxwell
