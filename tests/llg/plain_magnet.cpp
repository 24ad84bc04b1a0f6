#include "plain_magnet.hpp"

#include <fieldkiln/expr/parse.hpp>
#include <fieldkiln/llg/demag_tensor.hpp>

#include "support/reference_noise.hpp"

namespace fieldkiln::test {

using namespace llg;
using namespace llg::param;

namespace {

Vector add(const Vector& a, double s, const Vector& b) { return {a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]}; }

Vector triple(std::span<const double> values, Parameter first) {
    return {values[first], values[first + 1], values[first + 2]};
}

double harmonic(double a, double b) { return a * b > 0 ? 2 * a * b / (a + b) : 0; }

}  // namespace

PlainMagnet::PlainMagnet(const Magnet& magnet) : magnet_(magnet) {
    for (std::size_t cell = 0; cell < magnet.grid.count(); ++cell) cells_.push_back(values_at(cell, 0));
}

auto PlainMagnet::values_at(std::size_t cell, double t) const -> Values {
    const Vector r = magnet_.grid.centre(cell);
    const auto value = [&](const expr::Scalar& f) {
        return expr::Evaluator(std::span(&f, 1))({r[0], r[1], r[2], t})[0];
    };
    Values values{};
    for (const Region& region : magnet_.regions) {
        if (value(region.where) == 0) continue;
        for (auto p = saturation; p < parameter_count; p = p + 1)
            values[p] = value(p < field ? region.material[p] : magnet_.drives[p]);
    }
    return values;
}

std::optional<std::size_t> PlainMagnet::neighbour(std::size_t cell, std::size_t axis, int side) const {
    const auto& n = magnet_.grid.cells;
    auto at = cell_of(magnet_.grid, cell);
    if (!magnet_.grid.periodic[axis] && at[axis] == (side < 0 ? 0 : n[axis] - 1)) return std::nullopt;
    at[axis] = (at[axis] + n[axis] + side) % n[axis];
    const std::size_t other = (at[2] * n[1] + at[1]) * n[0] + at[0];
    return occupied(other) && other != cell ? std::optional(other) : std::nullopt;
}

State PlainMagnet::random_state(Random& random) const {
    State m = test::random_state(random, cells_.size());
    for (std::size_t cell = 0; cell < m.size(); ++cell) m[cell] = scaled(m[cell], occupied(cell) ? 1 : 0);
    return m;
}

State PlainMagnet::demag_field(const State& m) const {
    const Grid& grid = magnet_.grid;
    State h(m.size());
    if (!magnet_.demag) return h;
    const auto tensor = demag_tensor(grid);
    constexpr std::array<std::array<std::size_t, 3>, 3> entry{{{0, 3, 4}, {3, 1, 5}, {4, 5, 2}}};
    for (std::size_t to = 0; to < m.size(); ++to) {
        std::array<long double, 3> sum{};  // a thousand terms in double would round more than the transforms do
        for (std::size_t from = 0; from < m.size() && occupied(to); ++from) {
            const auto a = cell_of(grid, to);
            const auto b = cell_of(grid, from);
            std::size_t offset = 0;
            for (const std::size_t axis : {2, 1, 0})
                offset = offset * grid.cells[axis] + std::max(a[axis], b[axis]) - std::min(a[axis], b[axis]);
            for (std::size_t i = 0; i < 9; ++i) {
                const auto& values = tensor[entry[i / 3][i % 3]];
                const double sign = (a[i / 3] < b[i / 3]) == (a[i % 3] < b[i % 3]) ? 1 : -1;
                if (!values.empty()) sum[i / 3] -= sign * values[offset] * cells_[from][saturation] * m[from][i % 3];
            }
        }
        std::ranges::copy(sum, h[to].begin());
    }
    return h;
}

Observation PlainMagnet::local_energy(const State& m, std::size_t cell, const Values& p, double bond_share) const {
    const double volume = magnet_.grid.cell_volume();
    const Vector& u = m[cell];
    const Vector crystal{dot(u, triple(p, crystal_axes)), dot(u, triple(p, crystal_axes + 3)),
                         dot(u, cross(triple(p, crystal_axes), triple(p, crystal_axes + 3)))};
    const Vector s{crystal[0] * crystal[0], crystal[1] * crystal[1], crystal[2] * crystal[2]};
    Observation energy{
        .uniaxial = volume * p[uniaxial] * (1 - std::pow(dot(u, triple(p, easy_direction)), 2)),
        // On the unit sphere the first term is s0 s1 + s1 s2 + s2 s0; off it, this form has the manual's field.
        .cubic = volume * (p[cubic] * (dot(u, u) - 0.5 - dot(s, s) / 2) + p[cubic2] * s[0] * s[1] * s[2]),
        .zeeman = -volume * mu0 * p[saturation] * dot(u, triple(p, field))};
    for (std::size_t bond = 0; bond < 6; ++bond) {
        const std::size_t axis = bond / 2;
        const int side = bond % 2 == 0 ? -1 : 1;
        const auto other = neighbour(cell, axis, side);
        if (!other) continue;
        const double d = magnet_.grid.cell_size[axis];
        const Vector& v = m[*other];
        const auto mean = [&](Parameter parameter) {
            return bond_share * volume * harmonic(p[parameter], cells_[*other][parameter]);
        };
        energy.exchange += mean(stiffness) * std::pow(distance(u, v) / d, 2);
        energy.dmi_bulk -= mean(dmi_bulk) * side * cross(u, v)[axis] / d;
        energy.dmi_interface += mean(dmi_interface) * side * (u[2] * v[axis] - u[axis] * v[2]) / d;
    }
    return energy;
}

Observation PlainMagnet::observe(const State& m, double t) const {
    const State h = demag_field(m);
    Observation sum;
    double moment = 0;
    for (std::size_t cell = 0; cell < m.size(); ++cell) {
        if (!occupied(cell)) continue;
        const Observation own = local_energy(m, cell, values_at(cell, t), 0.5);
        for (const EnergyTerm& term : energy_terms) sum.*term.value += own.*term.value;
        sum.demag -= mu0 / 2 * magnet_.grid.cell_volume() * cells_[cell][saturation] * dot(m[cell], h[cell]);
        sum.m = add(sum.m, cells_[cell][saturation], m[cell]);
        moment += cells_[cell][saturation];
    }
    sum.m = scaled(sum.m, 1 / moment);
    return sum;
}

State PlainMagnet::rate(const State& m, double t, const State& thermal) const {
    const Grid& grid = magnet_.grid;
    State rates = demag_field(m);
    State moved = m;
    for (std::size_t cell = 0; cell < m.size(); ++cell) {
        if (!occupied(cell)) continue;
        const Values p = values_at(cell, t);
        const Vector& u = m[cell];
        Vector h = thermal.empty() ? rates[cell] : add(rates[cell], 1, thermal[cell]);
        // The energy is a polynomial of the fourth degree in each component, so this rule is exact.
        for (std::size_t c = 0; c < 3; ++c) {
            for (const auto& [shift, weight] : {std::pair{-1.0, 1.0}, {-0.5, -8}, {0.5, 8}, {1, -1}}) {
                moved[cell] = add(u, shift, coordinate_axes[c]);
                h[c] -= weight / 6 * local_energy(moved, cell, p, 1).total_energy() /
                        (mu0 * p[saturation] * grid.cell_volume());
            }
        }
        moved[cell] = u;

        const auto add_spin_current = [&](double current, double thickness, const Vector& spin, double eps,
                                          double eps_prime) {
            if (current != 0)
                h = add(h, hbar * current / (mu0 * elementary_charge * p[saturation] * thickness),
                        add(scaled(spin, eps_prime), eps, cross(u, spin)));
        };
        const Vector fixed = triple(p, slonczewski_direction);
        const double l2 = p[slonczewski_lambda] * p[slonczewski_lambda];
        add_spin_current(p[slonczewski_current], p[slonczewski_thickness], fixed,
                         p[slonczewski_polarisation] * l2 / (l2 + 1 + (l2 - 1) * dot(u, fixed)),
                         p[slonczewski_field_like]);
        add_spin_current(p[spin_orbit_current], p[spin_orbit_thickness], triple(p, spin_orbit_direction),
                         p[spin_orbit_damping_like] / 2, p[spin_orbit_field_like] / 2);

        const double a = p[alpha];
        const double b = p[zhang_li_beta];
        Vector g{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double speed = -p[zhang_li_polarisation] * bohr_magneton * p[zhang_li_current + axis] /
                                 (elementary_charge * p[saturation] * (1 + b * b));
            g = add(g, speed / (2 * grid.cell_size[axis]),
                    add(m[neighbour(cell, axis, 1).value_or(cell)], -1, m[neighbour(cell, axis, -1).value_or(cell)]));
        }
        const Vector field_part = add(cross(u, h), a, cross(u, cross(u, h)));
        const Vector drift_part = add(scaled(cross(u, cross(u, g)), 1 + a * b), b - a, cross(u, g));
        rates[cell] = scaled(add(drift_part, -magnet_.gamma0, field_part), 1 / (1 + a * a));
    }
    return rates;
}

State PlainMagnet::heun_step(const State& m, std::size_t system, double t, double dt, std::uint64_t number) const {
    const Grid& grid = magnet_.grid;
    const auto thermal_at = [&](double time) {
        State h(m.size());
        for (std::size_t cell = 0; cell < m.size(); ++cell) {
            if (!occupied(cell)) continue;
            const Values p = values_at(cell, time);
            const auto [i, j, k] = cell_of(grid, cell);
            const auto xi =
                reference_noise(magnet_.seed, number, i + grid.cells[0] * j + ((k + grid.cells[2] * system) << 32));
            const double temperature = magnet_.temperatures[system] * p[temperature_scale];
            h[cell] = scaled({xi[0], xi[1], xi[2]},
                             std::sqrt(2 * p[alpha] * boltzmann * temperature /
                                       (magnet_.gamma0 * mu0 * p[saturation] * grid.cell_volume() * dt)));
        }
        return h;
    };
    const State first = rate(m, t, thermal_at(t));
    State next = m;
    for (std::size_t cell = 0; cell < m.size(); ++cell) next[cell] = add(m[cell], dt, first[cell]);
    const State second = rate(next, t + dt, thermal_at(t + dt));
    for (std::size_t cell = 0; cell < m.size(); ++cell) {
        next[cell] = add(m[cell], dt / 2, add(first[cell], 1, second[cell]));
        if (occupied(cell)) next[cell] = scaled(next[cell], 1 / length(next[cell]));
    }
    return next;
}

Magnet rich_magnet(const std::array<std::size_t, 3>& cells, const std::array<bool, 3>& periodic) {
    const auto f = [](const char* text) { return expr::parse(text, {expr::all_variables}); };
    Magnet magnet{.grid = {cells, {2e-9, 3e-9, 2.5e-9}, periodic}, .seed = 7, .correct_step_bias = false};
    Parameters soft(Material{.saturation = 8e5,
                             .stiffness = 1.3e-11,
                             .alpha = 0.1,
                             .cubic = 4e4,
                             .cubic2 = -2e4,
                             .cubic_axes = {{{0.8, 0.6, 0}, {-0.6, 0.8, 0}}}});
    soft.set(stiffness, f("1e-11 + 1e-4*(x + y)"))
        .set(dmi_bulk, f("2e-3*cos(x/3e-9 + z/4e-9)"))
        .set(dmi_interface, 1e-3);
    Parameters hard(Material{.saturation = 1.2e6, .stiffness = 2e-11, .alpha = 0.4, .uniaxial = 5e5});
    hard.set(easy_direction, f("[cos(y/1e-8), 0, sin(y/1e-8)]"))
        .set(dmi_interface, 3e-3)
        .set(saturation, f("1e6 + 1e13*y"));
    magnet.regions = {{soft},
                      {hard, f("sin(x/2e-9 + y/5e-9 + z/3e-9) > 0.2").entries[0]},
                      {Parameters(), f("cos(x/1e-9 + 2*y/3e-9 + z/1e-9) > 0.9").entries[0]}};
    magnet.drives.set(field, f("[1e5*sin(x/5e-9 - t/1e-13), 3e13*y, 2e5*cos(t/2e-13)]"))
        .set(temperature_scale, f("1 + x/1e-8*exp(-t/1e-12)"))
        .set(zhang_li_current, f("[3e13, -2e13*cos(t/1e-13), 1e21*x]"))
        .set(zhang_li_polarisation, 0.6)
        .set(zhang_li_beta, f("0.2 + y/1e-7"))
        .set(slonczewski_current, f("5e12*(x < 5e-9)*(1 + t/1e-13)"))
        .set(slonczewski_direction, Vector{0.6, 0, 0.8})
        .set(slonczewski_polarisation, 0.5)
        .set(slonczewski_lambda, 2)
        .set(slonczewski_field_like, 0.1)
        .set(slonczewski_thickness, 2e-9)
        .set(spin_orbit_current, -4e12)
        .set(spin_orbit_direction, f("[sin(x/1e-8), cos(x/1e-8), 0]"))
        .set(spin_orbit_damping_like, 0.3)
        .set(spin_orbit_field_like, -0.2)
        .set(spin_orbit_thickness, 1e-9);
    return magnet;
}

double relative_error(const State& found, const State& expected) {
    double error = found.size() == expected.size() ? 0 : std::nan("");
    double scale = 0;
    for (std::size_t i = 0; i < expected.size() && !std::isnan(error); ++i) {
        if (!(distance(found[i], expected[i]) <= error)) error = distance(found[i], expected[i]);
        scale = std::max(scale, length(expected[i]));
    }
    return error / scale;
}

}  // namespace fieldkiln::test
