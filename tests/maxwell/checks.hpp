// Checks that the quick tests make on a few small cases, and the long tests on all.
#pragma once

#include "trial.hpp"

namespace fieldkiln::test {

/// The error of the cube's mode after a period at 2.5 times the step of the rule. Its energy must not grow on the way.
template <class Real>
[[nodiscard]] double cube_error(const std::string& mesh, int order);

/// The difference between the kernels' GPU and CPU forms, after some steps from noise with every term at work.
template <class Real>
[[nodiscard]] double difference_of_forms(std::size_t bricks, int order, maxwell::Integrator integrator);

/// The order in time of the response to sources, from three lengths of step.
[[nodiscard]] double order_in_time(const maxwell::Model& model);

/// Leapfrog conserves a form that is near the energy, and a curved cell too.
inline constexpr double bounded = 1.5;

/// The factor on the energy of noise over this many steps; infinite if the fields overflow.
[[nodiscard]] double growth_of_noise(const maxwell::Model& model, double dt, std::size_t steps);

/// Of a random model, the step is stable, and one longer by `too_long` is not.
void check_random_step(std::uint64_t seed, int order, std::size_t most_bricks, double too_long);
/// With conductors and poles as fast as the waves, the step is stable.
void check_random_step_with_media(std::uint64_t seed, int order);

}  // namespace fieldkiln::test
