// How long a step may be.
#pragma once

#include <fieldkiln/llg/model.hpp>
#include <fieldkiln/numerics/runge_kutta.hpp>

namespace fieldkiln::llg {

enum class Scheme { heun, rk4, dormand_prince };

[[nodiscard]] const numerics::Tableau& tableau_of(Scheme scheme);

/// An upper bound on the angular frequency that the anisotropy and an applied field of this strength (A/m) give.
[[nodiscard]] double local_frequency(const Model& model, double field);

/// The same with exchange: the stiffest mode.
[[nodiscard]] double fastest_mode(const Model& model, double field);

/// The longest step that keeps the errors within the bounds given in docs/llg.md.
[[nodiscard]] double accurate_step(const Model& model, double field, Scheme scheme = Scheme::heun);

/// The factor by which one step amplifies the stiffest mode; above 1 the scheme is unstable.
[[nodiscard]] double step_gain(const Model& model, double field, double dt, Scheme scheme = Scheme::heun);

}  // namespace fieldkiln::llg
