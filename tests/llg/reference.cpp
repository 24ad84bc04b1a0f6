#include "reference.hpp"

#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/runtime/files.hpp>

#include "support/reference_noise.hpp"

namespace fieldkiln::test {

using namespace llg;

namespace {

Vector plus(const Vector& a, double s, const Vector& b) { return {a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]}; }

/// The cell itself where an open face has no neighbour.
std::size_t neighbour(const Grid& grid, std::size_t index, std::size_t axis, bool above) {
    auto cell = cell_of(grid, index);
    const std::size_t n = grid.cells[axis];
    std::size_t& i = cell[axis];
    if (grid.periodic[axis] || (above ? i + 1 < n : i > 0)) {
        i = (above ? i + 1 : i + n - 1) % n;
    } else if (grid.node_centred) {
        i = above ? n - 2 : 1;
    }
    return (cell[2] * grid.cells[1] + cell[1]) * grid.cells[0] + cell[0];
}

Vector rate(const Model& model, const State& state, std::size_t index, Vector h) {
    const Material& material = model.material;
    const Vector& m = state[index];
    const double c = 2 / (mu0 * material.saturation);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const bool above : {false, true}) {
            h = plus(h, c * material.stiffness / std::pow(model.grid.cell_size[axis], 2),
                     plus(state[neighbour(model.grid, index, axis, above)], -1, m));
        }
        const auto a = [&](std::size_t shift) { return dot(m, material.cubic_axes[(axis + shift) % 3]); };
        h = plus(h, -c * a(0) * (material.cubic * (1 - a(0) * a(0)) + material.cubic2 * std::pow(a(1) * a(2), 2)),
                 material.cubic_axes[axis]);
    }
    h = plus(h, c * material.uniaxial * dot(m, material.easy_axis), material.easy_axis);
    return scaled(plus(cross(m, h), material.alpha, cross(m, cross(m, h))),
                  -model.gamma0 / (1 + material.alpha * material.alpha));
}

}  // namespace

State reference_step(const Model& model, std::size_t system, const State& m, const Step& step, std::uint64_t number) {
    const Grid& grid = model.grid;
    const double deviation = std::sqrt(2 * model.material.alpha * boltzmann * model.temperatures[system] /
                                       (model.gamma0 * mu0 * model.material.saturation * grid.cell_volume() * step.dt));
    const auto field = [&](std::size_t index, const Vector& applied) {
        const auto [x, y, z] = cell_of(grid, index);
        const auto xi =
            reference_noise(model.seed, number, (x + grid.cells[0] * y) | (z + grid.cells[2] * system) << 32);
        return plus(applied, deviation, {xi[0], xi[1], xi[2]});
    };
    State slope(m.size());
    State predicted(m.size());
    State next(m.size());
    for (std::size_t i = 0; i < m.size(); ++i) {
        slope[i] = rate(model, m, i, field(i, step.field_start));
        predicted[i] = plus(m[i], step.dt, slope[i]);
    }
    for (std::size_t i = 0; i < m.size(); ++i) {
        const Vector sum =
            plus(m[i], step.dt / 2, plus(slope[i], 1, rate(model, predicted, i, field(i, step.field_end))));
        next[i] = scaled(sum, 1 / length(sum));
    }
    return next;
}

Observation reference_observation(const Model& model, const State& m, const Vector& field) {
    const Grid& grid = model.grid;
    const Material& material = model.material;
    Observation seen;
    double total_weight = 0;
    for (std::size_t i = 0; i < m.size(); ++i) {
        double weight = 1;
        for (std::size_t axis = 0; axis < 3; ++axis) weight *= weight_along(grid, axis, cell_of(grid, i)[axis]);
        const double volume = weight * grid.cell_volume();
        total_weight += weight;
        seen.m = plus(seen.m, weight, m[i]);
        Vector squares{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            squares[axis] = std::pow(dot(m[i], material.cubic_axes[axis]), 2);
            for (const bool above : {false, true}) {
                seen.exchange += volume / 2 * material.stiffness *
                                 std::pow(distance(m[i], m[neighbour(grid, i, axis, above)]) / grid.cell_size[axis], 2);
            }
        }
        const auto [a, b, c] = squares;
        seen.uniaxial += volume * material.uniaxial * (1 - std::pow(dot(m[i], material.easy_axis), 2));
        seen.cubic += volume * (material.cubic * (a * b + b * c + c * a) + material.cubic2 * a * b * c);
        seen.zeeman -= volume * mu0 * material.saturation * dot(m[i], field);
    }
    seen.m = scaled(seen.m, 1 / total_weight);
    return seen;
}

Vector random_direction(Random& random) {
    const Vector v{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
    return scaled(v, 1 / length(v));
}

State random_state(Random& random, std::size_t count) {
    State state(count);
    for (Vector& m : state) m = random_direction(random);
    return state;
}

State oommf(const std::string& name) {
    return to_state(
        io::parse_ovf(runtime::read_file(FIELDKILN_SOURCE_DIR "/tests/data/terms/" + name + ".ovf"), name).values);
}

}  // namespace fieldkiln::test
