// The Python package llg3d (3.5): its parameters, its equation and its result file, on this module's kernels.
#pragma once

#include <fieldkiln/driver/progress.hpp>
#include <fieldkiln/llg/model.hpp>
#include <optional>

namespace fieldkiln::llg::llg3d {

/// The defaults are LLG3D's, except `solver`.
struct Parameters {
    std::string element = "Cobalt";
    std::int64_t n = 5000;
    double dt = 1e-14;
    std::int64_t jx = 300;
    std::int64_t jy = 21;
    std::int64_t jz = 21;
    double dx = 1e-9;
    double t = 0;
    double h_ext = 0;
    std::string init_type = "0";
    std::string result_file = "run.npz";
    std::int64_t start_averaging = 4000;
    std::int64_t n_mean = 1;
    std::int64_t n_profile = 0;
    std::string solver = "opencl";
    std::string precision = "double";
    bool blocking = false;
    std::int64_t seed = 12345;
    std::string device = "auto";
    bool profiling = false;
    std::string verbosity = "INFO";
    std::int64_t np = 1;
    std::string geometry = "periodic_wire";
};

/// Calls `visit(flag, member, help)` for each parameter, in LLG3D's order. `p` is a Parameters, const or not.
void for_each_flag(auto& p, const auto& visit) {
    visit("element", p.element, "Cobalt, Iron or Nickel");
    visit("N", p.n, "number of steps");
    visit("dt", p.dt, "time step (s)");
    visit("Jx", p.jx, "nodes along x");
    visit("Jy", p.jy, "nodes along y");
    visit("Jz", p.jz, "nodes along z");
    visit("dx", p.dx, "node spacing (m)");
    visit("T", p.t, "temperature (K)");
    visit("H_ext", p.h_ext, "applied field along x (A/m)");
    visit("init_type", p.init_type, "0 (uniform), dw (one wall) or double_dw (two)");
    visit("result_file", p.result_file, "the .npz file to write");
    visit("start_averaging", p.start_averaging, "first step of the time average");
    visit("n_mean", p.n_mean, "steps between means; 0 for none");
    visit("n_profile", p.n_profile, "steps between x profiles; 0 for none, -1 for the last alone");
    visit("solver", p.solver, "opencl, mpi, numpy or jax; only recorded");
    visit("precision", p.precision, "single or double");
    visit("blocking", p.blocking, "only recorded");
    visit("seed", p.seed, "seed of the thermal noise");
    visit("device", p.device, "auto, cpu, gpu or gpu:N");
    visit("profiling", p.profiling, "time every kernel");
    visit("verbosity", p.verbosity, "DEBUG, INFO, WARNING, ERROR or CRITICAL");
    visit("np", p.np, "only recorded");
    visit("geometry", p.geometry, "finite_box, periodic_wire, periodic_layer or periodic_box");
}

struct Results {
    double seconds = 0;
    double seconds_per_step = 0;
    double throughput = 0;            ///< node-steps a second
    std::vector<double> xyz_average;  ///< pairs of t and the mean of mx
    std::optional<double> m1_mean;
    std::vector<double> profile_times;
    std::array<std::vector<double>, 3> profiles;  ///< [component][time][x]
    runtime::Profile kernels;
};

/// Throws InputError, naming the flag.
void validate(const Parameters& parameters);

/// The physical model that follows LLG3D's equation exactly.
[[nodiscard]] Model to_model(const Parameters& parameters);

/// 2 gamma A dt / (Ms dx^2)
[[nodiscard]] double cfl(const Parameters& parameters);

/// What a user should know before trusting a run.
[[nodiscard]] std::vector<std::string> warnings(const Parameters& parameters);

[[nodiscard]] Results simulate(runtime::Device& device, const Parameters& parameters,
                               const driver::ProgressListener& on_progress = {});

/// `result_file`, with .npz added as NumPy does.
[[nodiscard]] std::filesystem::path result_path(const Parameters& parameters);

/// Writes the result file. An existing one is kept under a numbered name, which is returned.
std::optional<std::filesystem::path> save(const Parameters& parameters, const Results& results);

}  // namespace fieldkiln::llg::llg3d
