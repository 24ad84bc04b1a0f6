#include <fieldkiln/numerics/predictor_corrector.hpp>

#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/runge_kutta.hpp>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::numerics {

template <std::floating_point Real>
PredictorCorrector<Real>::PredictorCorrector(runtime::Device& device, std::size_t count)
    : predicted_(device, "predictor", count),
      rate_(device, "rate", count),
      program_(device.build<Real>({{kernels::lanes, kernels::heun, kernels::heun_stages}})),
      predict_(program_, "heun_predictor"),
      correct_(program_, "heun_corrector") {}

template <std::floating_point Real>
void PredictorCorrector<Real>::step(runtime::Buffer<Real>& y, double t, double dt, const Rate& rate) {
    if (y.size() != rate_.size()) throw Error("the state's length differs from the predictor-corrector's");
    // y* = y + dt f(y, t)
    rate(rate_, y, t);
    predict_.for_each(y.size(), 3 * sizeof(Real), predicted_, y, rate_, static_cast<Real>(dt));
    // y <- (y + y* + dt f(y*, t + dt)) / 2
    rate(rate_, predicted_, t + dt);
    correct_.for_each(y.size(), 4 * sizeof(Real), y, predicted_, rate_, static_cast<Real>(dt));
}

template class PredictorCorrector<float>;
template class PredictorCorrector<double>;

double heun_gain(double omega_dt, double damping) { return std::abs(heun().gain({-damping * omega_dt, omega_dt})); }

}  // namespace fieldkiln::numerics
