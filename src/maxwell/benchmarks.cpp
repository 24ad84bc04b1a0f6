#include "benchmarks.hpp"

#include <fmt/core.h>

#include <fieldkiln/driver/bench.hpp>
#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/maxwell/solver.hpp>
#include <fieldkiln/maxwell/time_step.hpp>
#include <numbers>
#include <random>

namespace fieldkiln::maxwell {
namespace {

// A unit cube with its inner nodes moved and all nodes numbered at random. Each brick, and each of its sides, is cut
// from its lowest number, so neighbours, valences and face numbers follow no pattern.
mesh::Mesh irregular_cube(std::size_t bricks) {
    const std::size_t side = bricks + 1;
    std::mt19937_64 random(1);
    std::vector<Index> number(side * side * side);
    for (std::size_t i = 0; i < number.size(); ++i) {
        number[i] = static_cast<Index>(i);
        std::swap(number[i], number[random() % (i + 1)]);
    }
    mesh::Mesh cube{.nodes = std::vector<Point>(number.size())};
    mesh::Elements& cells = cube.elements[3];
    cells.shape = mesh::Shape::tetrahedron;
    for (std::size_t i = 0; i < number.size(); ++i) {
        const std::array at{i % side, i / side % side, i / side / side};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double shift = at[axis] % bricks == 0 ? 0 : 0.3 * (static_cast<double>(random()) * 0x1p-64 - 0.5);
            cube.nodes[number[i]][axis] = (static_cast<double>(at[axis]) + shift) / static_cast<double>(bricks);
        }
        if (std::ranges::max(at) == bricks) continue;
        const auto corner = [&](unsigned bits) {
            return number[i + bits % 2 + side * (bits / 2 % 2 + side * (bits / 4))];
        };
        const unsigned apex = std::ranges::min({0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U}, {}, corner);
        for (const auto& [u, v] : {std::pair{1U, 2U}, {2U, 4U}, {4U, 1U}}) {
            const unsigned far = 7 - apex;
            const unsigned start = std::ranges::min({far, far ^ u, far ^ v, far ^ u ^ v}, {}, corner);
            for (const unsigned along : {u, v}) {
                cells.nodes.insert(cells.nodes.end(),
                                   {corner(apex), corner(start), corner(start ^ along), corner(start ^ u ^ v)});
                cells.tags.push_back(cells.size() + 1);
            }
        }
    }
    return cube;
}

// The mode with E = (cx sy sz, 2 sx cy sz, -3 sx sy cz) at phase 0.
Fields standing_wave(const Point& position, double wavenumber, double phase) {
    Point s{};
    Point c{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        s[axis] = std::sin(wavenumber * position[axis]);
        c[axis] = std::cos(wavenumber * position[axis]);
    }
    const double e = std::cos(phase);
    const double h = std::sin(phase) / (std::numbers::sqrt3 * z0);
    return {{e * c[0] * s[1] * s[2], 2 * e * s[0] * c[1] * s[2], -3 * e * s[0] * s[1] * c[2]},
            {5 * h * s[0] * c[1] * c[2], -4 * h * c[0] * s[1] * c[2], -h * c[0] * c[1] * s[2]}};
}

// Relative, in the mean square over the first vertices of all cells, where a field is its first coefficient.
template <class Real>
double error_of(Solver<Real>& solver, const Model& model, double wavenumber, double phase) {
    const auto [buffer, unit] = solver.fields();
    const std::vector<Real> values = buffer.download();
    double error = 0;
    double norm = 0;
    for (Index cell = 0; cell < model.mesh->size(); ++cell) {
        const Fields exact = standing_wave(model.mesh->vertices(cell)[0], wavenumber, phase);
        for (std::size_t i = 0; i < 6; ++i) {
            const double expected = i < 3 ? exact.e[i] : z0 * exact.h[i - 3];
            error += std::pow(unit * values[6 * cell_nodes(model.order) * cell + i] - expected, 2);
            norm += expected * expected;
        }
    }
    return std::sqrt(error / norm);
}

template <class Real>
driver::BenchmarkResult run(runtime::Device& device, int order, std::size_t bricks) {
    const auto coupling = std::make_shared<const Coupling>(
        Model{.mesh = std::make_shared<const mesh::Tetrahedra>(irregular_cube(bricks)), .order = order});
    runtime::require_memory(device.info(), solver_memory(*coupling, {}, runtime::precision_of<Real>));
    Solver<Real> solver(device, coupling);
    const double wavenumber = std::numbers::pi * std::floor(static_cast<double>(bricks) / 8);
    solver.project([&] { return [&](const Point& position) { return standing_wave(position, wavenumber, 0); }; });
    const double dt = stable_step(*coupling).dt;
    const auto take_steps = [&](std::size_t steps) {
        for (std::size_t i = 0; i < steps; ++i) solver.step(0, dt);
        solver.flush();
    };

    constexpr int checked_steps = 20;
    take_steps(checked_steps);
    const double phase = std::numbers::sqrt3 * wavenumber * c0 * dt * checked_steps;
    const double error = error_of(solver, coupling->model(), wavenumber, phase);
    // Eight bricks or more to half a wave gain over a factor of six with each order.
    if (const bool right = error < 0.1 * std::pow(6, 1 - order) + 2e-5; !right)
        throw Error(fmt::format("the standing wave is {:.2g} off theory", error));

    const auto cells = static_cast<double>(coupling->mesh().size());
    const auto stages = static_cast<double>(solver.stages());
    const double unknowns = 6 * static_cast<double>(cell_nodes(order)) * cells;
    const double bytes = (3 * stages - 1) * unknowns * sizeof(Real) + stages * cells * (9 * sizeof(Real) + 16);
    return {driver::seconds_per_step(take_steps), stages * unknowns, bytes, static_cast<double>(device.memory_in_use()),
            error};
}

}  // namespace

std::vector<driver::Benchmark> benchmarks(const runtime::DeviceInfo& device) {
    using runtime::Precision;
    std::vector<driver::Benchmark> all;
    for (const Precision precision : {Precision::float32, Precision::float64}) {
        for (int order = 1; order <= max_order; ++order) {
            const double cells = (device.gpu ? 5e7 : 2e7) / static_cast<double>(6 * cell_nodes(order));
            const auto bricks = static_cast<std::size_t>(std::ceil(std::cbrt(cells / 6)));
            all.push_back({fmt::format("order {}, {} cells", order, 6 * bricks * bricks * bricks), precision,
                           stage_unit, [=](runtime::Device& target) {
                               return runtime::with_precision(
                                   precision, [&]<class Real>(Real) { return run<Real>(target, order, bricks); });
                           }});
        }
    }
    return all;
}

}  // namespace fieldkiln::maxwell
