#include "worst_case.hpp"

#include <algorithm>

namespace fieldkiln::llg {

using namespace param;

void for_each_worst_case(const Cells& cells, const DrivePeaks& peaks,
                         const std::function<void(const Model&, double)>& visit) {
    const Grid& grid = cells.grid();
    double per_length = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) per_length += grid.cells[axis] > 1 ? 1 / grid.cell_size[axis] : 0;
    const double demag = cells.magnet().demag ? std::ranges::max(cells.values(saturation)) : 0;
    const double hottest = peaks.temperature_scale * std::ranges::max(cells.magnet().temperatures);
    // A bond's harmonic mean is at most twice the cell's own value, and at most the largest.
    const auto bond_bound = [&](Parameter parameter) {
        const auto [low, high] = std::ranges::minmax(cells.values(parameter));
        return [&cells, parameter, most = std::max(-low, high)](std::size_t cell) {
            return std::min(2 * std::abs(cells.at(parameter, cell)), most);
        };
    };
    const auto exchange = bond_bound(stiffness);
    const auto interface = bond_bound(dmi_interface);
    const auto bulk = bond_bound(dmi_bulk);
    Model worst;
    cells.for_each_material([&](const Model& model, std::size_t cell) {
        const auto size = [&](Parameter parameter) { return std::abs(cells.at(parameter, cell)); };
        worst = model;
        worst.material.stiffness = exchange(cell);
        worst.temperatures[0] = hottest > 0 ? hottest * model.hottest() : 0;
        const double lambda2 = size(slonczewski_lambda) * size(slonczewski_lambda);
        const double spin_current =
            peaks.slonczewski_current / size(slonczewski_thickness) *
                (size(slonczewski_polarisation) * std::max(lambda2, 1.0) / 2 + size(slonczewski_field_like)) +
            peaks.spin_orbit_current / size(spin_orbit_thickness) *
                (size(spin_orbit_damping_like) + size(spin_orbit_field_like)) / 2;
        const double drift =
            peaks.zhang_li_current * size(zhang_li_polarisation) * bohr_magneton / model.gamma0 * per_length;
        visit(worst, peaks.field + demag +
                         model.material.field_per_energy() * (interface(cell) + bulk(cell)) * per_length +
                         (hbar / mu0 * spin_current + drift) / (elementary_charge * model.material.saturation));
    });
}

}  // namespace fieldkiln::llg
