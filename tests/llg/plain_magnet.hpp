// Every term of a general magnet, written plainly from the equations in SI units, and a magnet that has them all.
#pragma once

#include <fieldkiln/llg/device_magnet.hpp>

#include "reference.hpp"

namespace fieldkiln::test {

/// Works from the Magnet's expressions alone. Directions must be given as unit vectors, and thicknesses in full.
class PlainMagnet {
public:
    explicit PlainMagnet(const llg::Magnet& magnet);

    [[nodiscard]] bool occupied(std::size_t cell) const { return cells_[cell][llg::param::saturation] > 0; }
    /// Random directions, and zero in empty cells.
    [[nodiscard]] State random_state(Random& random) const;
    /// By a direct sum over all pairs of cells.
    [[nodiscard]] State demag_field(const State& m) const;
    /// The energies are sums over cells and bonds, and take nothing from the fields except for demag.
    [[nodiscard]] llg::Observation observe(const State& m, double t) const;
    /// dm/dt. The conservative field is the derivative of the energies of `observe`.
    [[nodiscard]] State rate(const State& m, double t, const State& thermal = {}) const;
    /// One stochastic Heun step, without the correction of its bias.
    [[nodiscard]] State heun_step(const State& m, std::size_t system, double t, double dt, std::uint64_t number) const;

private:
    using Values = std::array<double, llg::parameter_count>;

    [[nodiscard]] Values values_at(std::size_t cell, double t) const;
    [[nodiscard]] std::optional<std::size_t> neighbour(std::size_t cell, std::size_t axis, int side) const;
    /// The energies that involve one cell, with its bonds weighted by `bond_share`.
    [[nodiscard]] llg::Observation local_energy(const State& m, std::size_t cell, const Values& p,
                                                double bond_share) const;

    llg::Magnet magnet_;
    std::vector<Values> cells_;
};

/// Three materials with a hole, every term, and parameters, fields and currents that vary in space and time.
[[nodiscard]] llg::Magnet rich_magnet(const std::array<std::size_t, 3>& cells, const std::array<bool, 3>& periodic);

/// The largest distance between corresponding vectors, relative to the longest expected one. NaN if any is.
[[nodiscard]] double relative_error(const State& found, const State& expected);

}  // namespace fieldkiln::test
