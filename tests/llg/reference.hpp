// The scheme written plainly from the equations in SI units, and helpers to drive a Solver.
#pragma once

#include <fieldkiln/llg/solver.hpp>

#include "support/random.hpp"

namespace fieldkiln::test {

using State = std::vector<llg::Vector>;

/// One stochastic Heun step of one system, without the correction of the step's bias.
State reference_step(const llg::Model& model, std::size_t system, const State& m, const llg::Step& step,
                     std::uint64_t number);

llg::Observation reference_observation(const llg::Model& model, const State& m, const llg::Vector& field);

llg::Vector random_direction(Random& random);
State random_state(Random& random, std::size_t count);

/// One of the files in tests/data/terms, without its ending.
State oommf(const std::string& name);

template <class Real>
State to_state(const std::vector<Real>& values) {
    State state(values.size() / 3);
    for (std::size_t i = 0; i < values.size(); ++i) state[i / 3][i % 3] = values[i];
    return state;
}

template <class Real>
std::vector<Real> to_values(const State& state) {
    std::vector<Real> values;
    for (const llg::Vector& m : state) values.insert(values.end(), m.begin(), m.end());
    return values;
}

template <class Real>
void upload(llg::Solver<Real>& solver, const State& state) {
    solver.state().upload(to_values<Real>(state));
}

template <class Real>
State download(const llg::Solver<Real>& solver) {
    return to_state(solver.state().download());
}

template <class Real>
std::vector<llg::Observation> observe(llg::Solver<Real>& solver, const llg::Vector& field = {}) {
    std::vector<llg::Observation> all;
    solver.observe(field, [&](std::span<const llg::Observation> seen) { all.assign(seen.begin(), seen.end()); });
    solver.flush();
    return all;
}

inline double distance(const llg::Vector& a, const llg::Vector& b) {
    return llg::length({a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

inline std::array<std::size_t, 3> cell_of(const llg::Grid& grid, std::size_t index) {
    return {index % grid.cells[0], index / grid.cells[0] % grid.cells[1],
            index / grid.cells[0] / grid.cells[1] % grid.cells[2]};
}

inline double weight_along(const llg::Grid& grid, std::size_t axis, std::size_t i) {
    return grid.node_centred && (i == 0 || i + 1 == grid.cells[axis]) ? 0.5 : 1;
}

}  // namespace fieldkiln::test
