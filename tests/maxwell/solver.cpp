// What holds of the solver whatever the fields are.
#include <list>

#include "checks.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;

TEST_CASE("Every term runs in single precision, alike in both forms", "[solver][small]") {
    CHECK(difference_of_forms<float>(2, 1, GENERATE(Integrator::heun, Integrator::leapfrog)) < 1e-5);
}

TEST_CASE("Two or three parts give the bits of one solver", "[solver]") {
    const Model model = model_with_everything(3, 1, GENERATE(Integrator::low_storage_rk, Integrator::leapfrog));
    const std::vector<Index> cuts = GENERATE(std::vector<Index>{0, 71, 162}, std::vector<Index>{0, 1, 100, 162});
    runtime::Device& device = device_as(GENERATE(false, true));
    const double dt = step_by_rule(model, 0.4);
    const Sources sources = some_sources(*model.mesh, 3 * dt);
    Trial<float> whole(model, sources, device);
    whole.start(noise);
    std::list<Trial<float>> parts;
    std::vector<Solver<float>*> solvers;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
        parts.emplace_back(model, sources, device, CellRange{cuts[i - 1], cuts[i]}).start(noise);
        solvers.push_back(&parts.back().solver());
    }
    whole.step(dt, 6);
    for (int i = 0; i < 6; ++i) Solver<float>::step_together(solvers, i * dt, dt);

    std::vector<double> joined;
    double energy = 0;
    for (Trial<float>& part : parts) {
        std::ranges::copy(part.coefficients(), std::back_inserter(joined));
        energy += part.energy();
    }
    CHECK(difference(whole.coefficients(), joined) == 0);
    CHECK_THAT(energy, WithinRel(whole.energy(), 1e-6));
}

TEST_CASE("A restored solver goes on bit for bit, whether or not the fields were looked at", "[solver]") {
    const Model model = model_with_everything(3, 1, GENERATE(Integrator::low_storage_rk, Integrator::leapfrog));
    const double dt = step_by_rule(model, 0.4);
    const Sources sources = some_sources(*model.mesh, 3 * dt);
    Trial<float> first(model, sources, device_as(false));
    Trial<float> second(model, sources, device_as(false));
    first.start(noise);
    first.step(dt, 5);
    io::Checkpoint checkpoint;
    first.solver().save(checkpoint);
    second.solver().restore(checkpoint);
    for (int i = 5; i < 10; ++i) {
        CHECK(first.energy() > 0);
        first.solver().step(i * dt, dt);
        second.solver().step(i * dt, dt);
    }
    CHECK(difference(first.coefficients(), second.coefficients()) == 0);

    Trial<float> other(model_with_everything(2, 1, model.integrator), {}, device_as(false));
    CHECK_THROWS_AS(other.solver().restore(checkpoint), InputError);
}

TEST_CASE("Noise does not grow in a steep layer with corners, whatever the flux", "[solver]") {
    Model model{.mesh = std::make_shared<mesh::Tetrahedra>(mesh::box_mesh({4, 4, 4}, {-2, -2, -2}, {2, 2, 2})),
                .order = 1,
                .upwind = GENERATE(0.0, 1.0),
                .integrator = GENERATE(Integrator::low_storage_rk, Integrator::leapfrog)};
    CAPTURE(model.upwind, model.integrator);
    add_layer(model, 1, 2, 1e-6, 0.5 * c0);
    Trial<float> trial(model);
    trial.start(noise);
    const double dt = trial.stable_step();
    // The layer first magnifies static fields.
    trial.run(10 / c0, dt);
    const double settled = trial.energy();
    trial.run(20 / c0, dt);
    CHECK(trial.energy() < 1.2 * settled);
}

TEST_CASE("A field that stops being finite is reported with its step and cell", "[solver]") {
    // Walls all round keep the failure within the one cell that has a field.
    Model model{.mesh = cube_mesh(4), .order = 1};
    model.boundaries = {{Boundary::Kind::pec, {{200, 0}, {200, 1}, {200, 2}, {200, 3}}}};
    const double dt = step_by_rule(model, 0.5);
    Trial<double> trial(model);
    trial.start([&](const Point& at) { return model.mesh->locate(at)->cell == 200 ? noise(at) : Fields{}; });
    trial.step(dt, 2);
    CHECK_NOTHROW(trial.solver().flush());
    trial.solver().step(2 * dt, 1e100 * dt);
    trial.step(dt, GENERATE(0, 5));
    CHECK_THROWS_WITH(trial.solver().flush(),
                      ContainsSubstring("step 3,") && ContainsSubstring(model.mesh->describe(200)));
}

TEST_CASE("The solver takes at most 3.5 values for each unknown at order 3, as it foretells", "[solver]") {
    const Model model{.mesh = cube_mesh(8)};
    const std::size_t before = device().memory_in_use();
    Trial<float> trial(model);
    trial.start(cube_mode(1, 0));
    trial.step(step_by_rule(model, 1), 1);
    CHECK(trial.energy() > 0);
    const auto bytes = static_cast<double>(device().memory_in_use() - before);
    CHECK(bytes <= 3.5 * sizeof(float) * 120 * static_cast<double>(model.mesh->size()));
    double foretold = 0;
    for (const runtime::MemoryNeed& need : solver_memory(Coupling(model), {}, runtime::Precision::float32))
        foretold += need.bytes;
    CHECK_THAT(foretold, WithinRel(bytes, 0.05));
}
