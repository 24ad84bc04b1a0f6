// How long a step of the stochastic Heun scheme may be.
#pragma once

#include <fieldkiln/llg/model.hpp>

namespace fieldkiln::llg {

/// An upper bound on the angular frequency that the anisotropy and an applied field of this strength (A/m) give.
[[nodiscard]] double local_frequency(const Model& model, double field);

/// The same with exchange: the stiffest mode.
[[nodiscard]] double fastest_mode(const Model& model, double field);

/// The longest step that keeps the errors within the bounds given in docs/llg.md.
[[nodiscard]] double accurate_step(const Model& model, double field);

/// The factor by which one step amplifies the stiffest mode; above 1 the scheme is unstable.
[[nodiscard]] double step_gain(const Model& model, double field, double dt);

}  // namespace fieldkiln::llg
