#pragma once

#include <fieldkiln/numerics/step_controller.hpp>

#include "setup.hpp"

namespace fieldkiln::llg {

/// A Setup with all that planning has worked out for it.
struct Problem {
    Setup setup;
    std::shared_ptr<const Cells> cells;
    std::optional<Model> fused;     ///< if Solver's fused step can run it
    std::vector<EnergyTerm> terms;  ///< those in the table
    bool uniform_start = false;
    numerics::StepControl control;  ///< for adaptive steps

    /// Whether a minimiser adds a field to the magnet's own.
    [[nodiscard]] bool adds_field() const {
        return setup.loop || (setup.minimize && setup.minimize->applied.added_field != Vector{});
    }
    /// Whether the topological charge is reported: in the table if asked for, and in the results of a single film.
    [[nodiscard]] bool has_charge() const {
        return setup.charge_column ||
               (setup.systems() == 1 && cells->grid().cells[0] > 1 && cells->grid().cells[1] > 1);
    }
};

}  // namespace fieldkiln::llg
