#pragma once

#include <fieldkiln/maxwell/port.hpp>

#include "traces.hpp"

namespace fieldkiln::maxwell {

/// A port's voltage and current. They are those of the numerical flux, which conserves energy, and is ten times as
/// accurate as the cells' own values on the face. So they depend on the sources there too.
struct PortSums {
    /// Places in the fields of a Solver, with their weights.
    using Terms = std::vector<std::pair<std::uint64_t, double>>;
    /// Adds weights times waveform(t - delay).
    struct Drive {
        Waveform waveform;
        double delay = 0;
        std::array<double, 2> weights{};
    };
    std::array<Terms, 2> terms;
    std::vector<Drive> drives;
};

[[nodiscard]] PortSums port_sums(const Coupling& coupling, CellRange owned, const Port& port, const Sources& sources);

}  // namespace fieldkiln::maxwell
