#include "checks.hpp"

#include <fieldkiln/maxwell/time_step.hpp>
#include <numbers>

#include "support/catch.hpp"

namespace fieldkiln::test {

using maxwell::Model;

template <class Real>
double cube_error(const std::string& mesh, int order) {
    const Model model{.mesh = stored_mesh(mesh), .order = order};
    Trial<Real> trial(model);
    trial.start(cube_mode(1, 0));
    const double period = 2 * std::numbers::pi / cube_mode_rate();
    const double steps = std::ceil(period / step_by_rule(model, 2.5));
    double energy = trial.energy();
    double rise = 0;
    for (int i = 0; i < steps; ++i) {
        trial.step(period / steps, 1);
        const double before = std::exchange(energy, trial.energy());
        rise = std::max(rise, energy / before - 1);
    }
    CHECK(rise <= 16 * std::numeric_limits<Real>::epsilon());
    return trial.error(cube_mode(1, 0));
}

template double cube_error<float>(const std::string&, int);
template double cube_error<double>(const std::string&, int);

template <class Real>
double difference_of_forms(std::size_t bricks, int order, maxwell::Integrator integrator) {
    const Model model = model_with_everything(bricks, order, integrator);
    const double dt = step_by_rule(model, 0.4);
    const auto outcome = [&](bool gpu) {
        Trial<Real> trial(model, some_sources(*model.mesh, 2 * dt), device_as(gpu));
        trial.start(noise);
        trial.step(dt, 4);
        return std::pair(trial.coefficients(), trial.energy());
    };
    const auto [gpu_fields, gpu_energy] = outcome(true);
    const auto [cpu_fields, cpu_energy] = outcome(false);
    return difference(gpu_fields, cpu_fields) + std::abs(gpu_energy / cpu_energy - 1);
}

template double difference_of_forms<float>(std::size_t, int, maxwell::Integrator);
template double difference_of_forms<double>(std::size_t, int, maxwell::Integrator);

double order_in_time(const Model& model) {
    const double dt = maxwell::stable_step(maxwell::Coupling(model)).dt / 4;
    const auto fields = [&](int parts) {
        Trial<double> trial(model, some_sources(*model.mesh, 50 * dt));
        trial.step(dt / parts, 80 * parts);
        return trial.coefficients();
    };
    const std::vector<double> middle = fields(2);
    return std::log2(difference(middle, fields(1)) / difference(middle, fields(4)));
}

double growth_of_noise(const Model& model, double dt, std::size_t steps) {
    Trial<double> trial(model);
    trial.start(noise);
    const double first = trial.energy();
    try {
        trial.step(dt, steps);
        return trial.energy() / first;
    } catch (const Error&) {
        return std::numeric_limits<double>::infinity();
    }
}

void check_random_step(std::uint64_t seed, int order, std::size_t most_bricks, double too_long) {
    Random random(seed);
    Model model = random_model(random, most_bricks);
    model.order = order;
    const double dt = maxwell::stable_step(maxwell::Coupling(model)).dt;
    CAPTURE(seed, order, model.integrator, model.upwind, model.mesh->size());
    CHECK(growth_of_noise(model, dt, 300) < bounded);
    CHECK_FALSE(growth_of_noise(model, too_long * dt, 100) < 1e3);
}

void check_random_step_with_media(std::uint64_t seed, int order) {
    Random random(seed);
    Model model = random_model(random, 3);
    model.order = order;
    add_random_media(model, random, 1 / maxwell::stable_step(maxwell::Coupling(model)).dt);
    CAPTURE(seed, order, model.integrator, model.upwind, model.mesh->size());
    CHECK(growth_of_noise(model, maxwell::stable_step(maxwell::Coupling(model)).dt, 300) < bounded);
}

}  // namespace fieldkiln::test
