#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fieldkiln/driver/bench.hpp>
#include <fieldkiln/llg/demag_tensor.hpp>
#include <fieldkiln/llg/stepper.hpp>

#include "benchmarks.hpp"

namespace fieldkiln::llg {
namespace {

// Permalloy in 4 nm cells, as in mumax3's benchmark, but started off every axis so that no component is zero.
constexpr Material permalloy{.saturation = 8e5, .stiffness = 1.3e-11, .alpha = 0.01};
constexpr double cell = 4e-9;
constexpr double dt = 2e-14;
constexpr Vector applied{0, 0.01 / mu0, 0};
constexpr Vector start{0.8, 0.48, 0.36};

/// The mean demagnetising field of the uniform start, which is that of one cell as large as the box.
Vector mean_demag(const Grid& grid) {
    Vector box{};
    for (std::size_t a = 0; a < 3; ++a) box[a] = cell * static_cast<double>(grid.cells[a]);
    const SymmetricTensor factors = cell_tensor(box, {});
    return scaled({factors[0] * start[0], factors[1] * start[1], factors[2] * start[2]}, -permalloy.saturation);
}

double expected_energy(const Magnet& magnet) {
    const double volume = magnet.grid.cell_volume() * static_cast<double>(magnet.grid.count());
    return -mu0 / 2 * permalloy.saturation * volume * dot(start, mean_demag(magnet.grid));
}

/// How far the mean of m moves in the first step, to first order.
Vector expected_change(const Magnet& magnet) {
    Vector h = mean_demag(magnet.grid);
    for (std::size_t a = 0; a < 3; ++a) h[a] += applied[a];
    const Vector damping = cross(start, h);
    for (std::size_t a = 0; a < 3; ++a) h[a] += permalloy.alpha * damping[a];
    return scaled(cross(h, start), dt * magnet.gamma0 / (1 + permalloy.alpha * permalloy.alpha));
}

template <class Real>
driver::BenchmarkResult run(runtime::Device& device, const std::array<std::size_t, 3>& cells) {
    Magnet description{.grid = {cells, {cell, cell, cell}}, .regions = {{Parameters(permalloy)}}};
    description.drives.set(param::field, applied);
    DeviceMagnet<Real> magnet(device, std::make_shared<const Cells>(description));
    FixedStepper<Real> stepper(magnet, Scheme::heun);
    magnet.state().fill(start);

    // A cube's own field exerts no mean torque, so the energy is checked as well as the motion.
    std::array<Observation, 2> seen;
    for (Observation& each : seen)
        stepper.step(0, dt, 0, true, [&](std::span<const Observation> all) { each = all[0]; });
    magnet.flush();
    Vector miss = expected_change(description);
    for (std::size_t a = 0; a < 3; ++a) miss[a] -= seen[1].m[a] - seen[0].m[a];
    const double motion_error = length(miss) / (dt * description.gamma0 * permalloy.saturation);
    const double error = seen[0].demag / expected_energy(description) - 1;
    if (const bool right = std::abs(error) < 1e-5 && motion_error < 3e-3; !right)
        throw Error(fmt::format("the demagnetising energy is {:.2g} off theory, and the first step {:.2g}", error,
                                motion_error));

    const double bytes_before = magnet.bytes_moved();
    stepper.step(0, dt, 0);
    const double bytes = magnet.bytes_moved() - bytes_before;
    const double seconds = driver::seconds_per_step([&](std::size_t steps) {
        for (std::size_t i = 0; i < steps; ++i) stepper.step(0, dt, 0);
        magnet.flush();
    });
    return {seconds, 2 * static_cast<double>(description.grid.count()), bytes,
            static_cast<double>(device.memory_in_use()), error};
}

}  // namespace

std::vector<driver::Benchmark> demag_benchmarks(const runtime::DeviceInfo& device) {
    using runtime::Precision;
    std::vector<std::array<std::size_t, 3>> grids{{128, 32, 1}, {256, 256, 1}, {64, 64, 64}};
    if (device.gpu) grids.insert(grids.end(), {{2048, 2048, 1}, {128, 128, 128}, {1000, 333, 3}, {1024, 256, 4}});
    std::vector<driver::Benchmark> all;
    for (const Precision precision : {Precision::float32, Precision::float64}) {
        for (const auto& cells : grids) {
            all.push_back({fmt::format("{}, demag", fmt::join(cells, "x")), precision, evaluation_unit,
                           [=](runtime::Device& target) {
                               return runtime::with_precision(
                                   precision, [&]<class Real>(Real) { return run<Real>(target, cells); });
                           }});
        }
    }
    return all;
}

}  // namespace fieldkiln::llg
