#pragma once

#include <fieldkiln/llg/demag_plan.hpp>

namespace fieldkiln::llg {

/// The transform of `scale` times the demagnetising tensor, worked out in double and laid out for demag_product.cl.
/// It includes the factor that the inverse transforms leave out.
template <std::floating_point Real>
[[nodiscard]] std::vector<Real> tensor_spectrum(const DemagPlan& plan, double scale);

}  // namespace fieldkiln::llg
