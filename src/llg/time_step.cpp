#include <fieldkiln/llg/time_step.hpp>

#include <algorithm>

namespace fieldkiln::llg {

const numerics::Tableau& tableau_of(Scheme scheme) {
    return scheme == Scheme::heun  ? numerics::heun()
           : scheme == Scheme::rk4 ? numerics::classic_runge_kutta()
                                   : numerics::dormand_prince();
}

double local_frequency(const Model& model, double field) {
    const Material& material = model.material;
    const double energy = std::abs(material.uniaxial) + std::abs(material.cubic) + std::abs(material.cubic2) / 2;
    return model.precession_rate() * (field + material.field_per_energy() * energy);
}

double fastest_mode(const Model& model, double field) {
    double energy = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double d = model.grid.cell_size[axis];
        if (model.coupled(axis)) energy += 4 * model.material.stiffness / (d * d);
    }
    return local_frequency(model, field) + model.precession_rate() * model.material.field_per_energy() * energy;
}

double accurate_step(const Model& model, double field, Scheme scheme) {
    constexpr double at_rest = 1e-9;  // with no torque and no noise, any step is exact
    const double alpha = model.material.alpha;
    const double omega = fastest_mode(model, field);
    const double rate = omega * std::hypot(1, alpha);  // precession and damping together
    // A mode's frequency is off by (rate dt)^2 / 6. Short spin waves may be off by more if they soon die away.
    const double local = std::min(0.02 / (local_frequency(model, field) * std::hypot(1, alpha)), at_rest);
    // At fourth order it is (rate dt)^4 / 120.
    if (scheme != Scheme::heun)
        return std::min({5 * local, std::clamp(5 * std::sqrt(alpha), 0.3, 1.0) / rate, at_rest});
    if (model.hottest() == 0 || alpha == 0)
        return std::min(local, std::clamp(0.2 * std::sqrt(alpha), 0.02, 0.2) / rate);

    // The scheme's bias grows with the angle variance of one step, 4 D dt. A mode's energy is also off by
    // (rate dt)^2 / 4, and by (omega dt)^3 / (8 alpha) through the scheme's own growth.
    const double diffusion = model.diffusion_per_kelvin() * model.hottest();
    return std::min({0.003 / diffusion, 0.1 / rate, std::cbrt(8 * 0.001 * alpha) / omega, local});
}

double step_gain(const Model& model, double field, double dt, Scheme scheme) {
    return std::abs(
        tableau_of(scheme).gain(fastest_mode(model, field) * dt * std::complex(-model.material.alpha, 1.0)));
}

}  // namespace fieldkiln::llg
