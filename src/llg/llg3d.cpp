// LLG3D's parameters as a physical model, and its time loop.
#include <fieldkiln/llg/llg3d.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <fieldkiln/llg/initial_state.hpp>
#include <fieldkiln/llg/profiles.hpp>
#include <fieldkiln/llg/solver.hpp>
#include <fieldkiln/llg/time_step.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fieldkiln/runtime/text.hpp>

namespace fieldkiln::llg::llg3d {
namespace {

constexpr double its_gamma0 = mu0 * 1.76e11;
constexpr double its_boltzmann = 1.38e-23;

/// In order of the number of periodic axes.
const std::vector<std::string>& geometries() {
    static const std::vector<std::string> names{"finite_box", "periodic_wire", "periodic_layer", "periodic_box"};
    return names;
}

void require_choice(const char* flag, const std::string& value, const std::vector<std::string>& choices) {
    if (std::ranges::find(choices, value) != choices.end()) return;
    throw InputError(fmt::format("--{}: expected one of {}, got '{}'{}", flag, fmt::join(choices, ", "), value,
                                 runtime::did_you_mean(value, choices)));
}

void require(bool holds, const char* flag, const char* expected) {
    if (!holds) throw InputError(fmt::format("--{}: expected {}", flag, expected));
}

/// How many recorded means enter m1_mean.
std::int64_t samples_in_average(const Parameters& p) {
    if (p.n_mean == 0) return 0;
    const auto multiples_below = [&](std::int64_t n) { return n == 0 ? 0 : (n - 1) / p.n_mean + 1; };
    return multiples_below(p.n) - multiples_below(std::min(p.start_averaging, p.n)) + (p.start_averaging == 0 ? 1 : 0);
}

/// What LLG3D divides their sum by. Where that is zero and it would fail, the true count.
std::int64_t its_sample_count(const Parameters& p) {
    const std::int64_t count = p.n_mean == 0 ? 0 : (p.n - p.start_averaging) / p.n_mean;
    return count > 0 ? count : samples_in_average(p);
}

Walls initial_walls(const Parameters& p, const Model& model) {
    const double extent = static_cast<double>(p.jx - 1) * p.dx;
    if (p.init_type == "dw") return {.positions = {extent / 2}, .width = model.material.wall_width()};
    return {.positions = {extent / 4, 3 * extent / 4}, .width = model.material.wall_width(), .domain = {-1, 0, 0}};
}

template <class Real>
Results simulate_in(runtime::Device& device, const Parameters& p, const driver::ProgressListener& on_progress) {
    Solver<Real> solver(device, to_model(p));
    if (p.init_type != "0")
        solver.state().upload(sample<Real>(to_expression(initial_walls(p, solver.model())), solver.model().grid));
    std::optional<Profiles<Real>> profiles;
    if (p.n_profile != 0) profiles.emplace(device, solver.model().grid, solver.layout(), 0);

    Results results;
    double sum = 0;
    const Step step{p.dt, {p.h_ext, 0, 0}, {p.h_ext, 0, 0}};
    driver::Pacer pacer(device, work_unit);
    const runtime::Stopwatch watch;
    double t = 0;
    for (std::int64_t done = 0; done <= p.n; ++done, t += p.dt) {
        // LLG3D numbers a state by the step that made it, from 0, and gives the initial state the number 0 too.
        const std::int64_t n = std::max<std::int64_t>(done - 1, 0);
        if (profiles && (p.n_profile > 0 ? n % p.n_profile == 0 : done == p.n)) {
            results.profile_times.push_back(t);
            profiles->record(solver.state(), [&](std::span<const Vector> means) {
                for (std::size_t i = 0; i < 3 * means.size(); ++i)
                    results.profiles[i % 3].push_back(means[i / 3][i % 3]);
            });
        }
        Observer observer;
        if (p.n_mean > 0 && n % p.n_mean == 0) {
            const bool averaged = n >= p.start_averaging;
            observer = [&results, &sum, t, averaged](std::span<const Observation> seen) {
                results.xyz_average.insert(results.xyz_average.end(), {t, seen[0].m[0]});
                if (averaged) sum += seen[0].m[0];
            };
        }
        if (done < p.n) {
            solver.step(step, std::move(observer));
        } else if (observer) {
            solver.observe(step.field_start, std::move(observer));
        }
        if (pacer.tick() && on_progress && p.n > 0) {
            on_progress(pacer.progress(static_cast<double>(done) / static_cast<double>(p.n), t,
                                       static_cast<std::uint64_t>(done),
                                       static_cast<double>(done) * static_cast<double>(solver.model().grid.count())));
        }
    }
    solver.flush();
    if (profiles) profiles->flush();
    results.seconds = watch.seconds();
    if (p.n > 0) {
        results.seconds_per_step = results.seconds / static_cast<double>(p.n);
        results.throughput = static_cast<double>(solver.model().grid.count()) / results.seconds_per_step;
    }
    if (samples_in_average(p) > 0) results.m1_mean = sum / static_cast<double>(its_sample_count(p));
    results.kernels = device.profile();
    return results;
}

}  // namespace

void validate(const Parameters& p) {
    require_choice("element", p.element, {"Cobalt", "Iron", "Nickel"});
    require_choice("init_type", p.init_type, {"0", "dw", "double_dw"});
    require_choice("solver", p.solver, {"opencl", "mpi", "numpy", "jax"});
    require_choice("precision", p.precision, {"single", "double"});
    require_choice("verbosity", p.verbosity, {"DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"});
    require_choice("geometry", p.geometry, geometries());
    require(p.n >= 0, "N", "0 or more steps");
    require(p.dt > 0 && std::isfinite(p.dt), "dt", "a positive time");
    require(p.dx > 0 && std::isfinite(p.dx), "dx", "a positive length");
    require(p.jx >= 2, "Jx", "at least 2 nodes");
    require(p.jy >= 2, "Jy", "at least 2 nodes");
    require(p.jz >= 2, "Jz", "at least 2 nodes");
    require(p.t >= 0 && std::isfinite(p.t), "T", "a temperature of 0 K or more");
    require(std::isfinite(p.h_ext), "H_ext", "a finite field");
    require(p.start_averaging >= 0, "start_averaging", "a step number, from 0");
    require(p.n_mean >= 0, "n_mean", "a number of steps, or 0 for no means");
    require(p.n_profile >= -1, "n_profile", "a number of steps, 0 for no profiles, or -1 for the last alone");
    require(p.seed >= 0, "seed", "0 or more");
    require(runtime::can_write(result_path(p)), "result_file", "a file in a folder that exists and can be written");
}

Model to_model(const Parameters& p) {
    Model model{.grid = {.cell_size = {p.dx, p.dx, p.dx}, .node_centred = true},
                .material = preset(boost::to_lower_copy(p.element)),
                .seed = static_cast<std::uint64_t>(p.seed),
                .correct_step_bias = false};
    model.grid.cells = {static_cast<std::size_t>(p.jx), static_cast<std::size_t>(p.jy), static_cast<std::size_t>(p.jz)};
    std::fill_n(model.grid.periodic.begin(), std::ranges::find(geometries(), p.geometry) - geometries().begin(), true);
    // Its cubic field has a sixth-order term with the same constant.
    model.material.cubic2 = model.material.cubic;
    // Its equation lacks the factor 1 / (1 + alpha^2), which makes it that much faster and, with Brown's noise, hotter.
    const double factor = 1 + model.material.alpha * model.material.alpha;
    model.gamma0 = its_gamma0 * factor;
    model.temperatures = {p.t * factor * (p.dx / model.material.lattice_constant) * (its_boltzmann / boltzmann)};
    return model;
}

double cfl(const Parameters& p) {
    const Material material = to_model(p).material;
    return its_gamma0 * material.field_per_energy() * material.stiffness * p.dt / (p.dx * p.dx);
}

std::vector<std::string> warnings(const Parameters& p) {
    const Model model = to_model(p);
    std::vector<std::string> all;
    if (!(step_gain(model, std::abs(p.h_ext), p.dt) <= 1)) {
        all.push_back(fmt::format("the scheme is unstable at CFL = {:.4g}; reduce dt or increase dx", cfl(p)));
    }
    if (const double width = model.material.wall_width(); p.dx > width / 5) {
        all.push_back(fmt::format("dx = {:.3g} m resolves the wall width sqrt(A/|K|) = {:.3g} m poorly", p.dx, width));
    }
    if (const std::int64_t count = samples_in_average(p); count != its_sample_count(p)) {
        all.push_back(
            fmt::format("m1_mean is the sum of {} samples divided by {}, as in LLG3D; the two agree when n_mean "
                        "divides both N and start_averaging, and start_averaging is not 0",
                        count, its_sample_count(p)));
    }
    return all;
}

Results simulate(runtime::Device& device, const Parameters& parameters, const driver::ProgressListener& on_progress) {
    return runtime::with_precision(runtime::precision_named(parameters.precision), [&]<class Real>(Real) {
        return simulate_in<Real>(device, parameters, on_progress);
    });
}

}  // namespace fieldkiln::llg::llg3d
