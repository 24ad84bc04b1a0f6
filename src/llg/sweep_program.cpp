#include "sweep_program.hpp"

#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>

#include "grid_source.hpp"

namespace fieldkiln::llg {

using namespace param;

namespace {

std::size_t vectors_of(const Layout& layout) {
    return layout.owned[0] / layout.lanes * layout.owned[1] * layout.owned[2];
}

/// The direction that a parameter has everywhere, or zero.
Vector fixed_direction(const Cells& cells, Parameter first) {
    for (std::size_t c = 0; c < 3; ++c) {
        if (cells.depends_on_position(first + c)) return {};
    }
    return cells.vector_at(first, 0);
}

}  // namespace

bool is_active(const Cells& cells, Term term) {
    switch (term) {
        case Term::exchange: return cells.uses(stiffness);
        case Term::uniaxial: return cells.uses(uniaxial);
        case Term::cubic: return cells.uses(cubic) || cells.uses(cubic2);
        case Term::zeeman: return cells.uses(field, 3);
        case Term::demag: return cells.magnet().demag;
        case Term::dmi_interface: return cells.uses(dmi_interface);
        case Term::dmi_bulk: return cells.uses(dmi_bulk);
        case Term::slonczewski: return cells.uses(slonczewski_current);
        case Term::spin_orbit: return cells.uses(spin_orbit_current);
        case Term::thermal: return cells.is_thermal();
        case Term::zhang_li: return cells.uses(zhang_li_current, 3);
    }
    return false;
}

Layout plan_sweep(const Cells& cells, const runtime::DeviceInfo& device, runtime::Precision precision) {
    Layout layout{.axes = longest_first(cells.grid()), .systems = cells.systems(), .joined = true};
    for (std::size_t a = 0; a < 3; ++a) {
        layout.owned[a] = cells.grid().cells[layout.axes[a]];
        layout.coupled[a] = layout.owned[a] > 1;
    }
    const std::size_t lanes = runtime::ceil_div(numerics::preferred_lanes(device) * 4, runtime::size_of(precision));
    layout.lanes = std::min(lanes, std::bit_floor(layout.owned[0]));
    const std::size_t vectors = vectors_of(layout);
    layout.group_size =
        device.gpu ? std::min({std::bit_ceil(vectors), std::size_t{128}, std::bit_floor(device.max_group)}) : 1;
    // Several groups for each compute unit. A work-item sums its turns without compensation, so they stay few.
    const std::size_t groups = device.compute_units * (device.gpu ? 32 : 2);
    layout.tile[0] = std::clamp<std::size_t>(
        vectors * layout.systems / layout.group_size / groups, 1,
        std::min<std::size_t>(device.gpu ? 4 : 256, runtime::ceil_div(vectors, layout.group_size)));
    return layout;
}

std::size_t sweep_parts(const Layout& layout) {
    return runtime::ceil_div(vectors_of(layout), layout.tile[0] * layout.group_size);
}

numerics::SumShape sweep_sum_shape(const Layout& layout) {
    return numerics::SumShape::within(sweep_sums * layout.systems, sweep_parts(layout),
                                      std::max<std::size_t>(layout.owned_values() / 2, 1 << 15));
}

std::vector<runtime::MemoryNeed> memory_needs(const Cells& cells, const runtime::DeviceInfo& device,
                                              runtime::Precision precision, std::size_t more_states) {
    const auto bytes = [&](std::size_t values) { return static_cast<double>(values * runtime::size_of(precision)); };
    const Layout layout = plan_sweep(cells, device, precision);
    const bool demag = cells.magnet().demag;
    auto needs = demag ? memory_needs(plan_demag(cells.grid(), cells.systems(), device, precision), precision)
                       : std::vector<runtime::MemoryNeed>{};
    needs.insert(needs.end(), 1 + (demag ? 1 : 0) + more_states,
                 {"a vector for each cell", bytes(3 * layout.owned_values())});
    needs.push_back({"cell parameters", bytes(parameter_values(cells))});
    needs.push_back({"means", bytes(sweep_sum_shape(layout).values() + 4 * layout.systems * sweep_parts(layout) + 32)});
    return needs;
}

runtime::ProgramSource sweep_source(const Cells& cells, const Layout& layout, const runtime::DeviceInfo& device,
                                    bool adds_field) {
    namespace shared = numerics::kernels;
    runtime::ProgramSource source = numerics::noise_source(device, layout.lanes);
    add_grid(source, cells.grid(), layout);
    add_spin(source, fixed_direction(cells, easy_direction),
             {fixed_direction(cells, crystal_axes), fixed_direction(cells, crystal_axes + 3),
              fixed_direction(cells, crystal_axes + 6)});
    define_parameters(source, cells);
    source.files.insert(source.files.end(), {shared::sums, shared::fault, shared::heun, shared::runge_kutta,
                                             kernels::place, kernels::terms, kernels::sweep});
    unsigned active = adds_field ? 1U << static_cast<int>(Term::zeeman) : 0;
    for (int term = 0; term <= static_cast<int>(Term::zhang_li); ++term)
        active |= is_active(cells, static_cast<Term>(term)) ? 1U << term : 0;
    for (std::size_t a = 0; a < 3; ++a) source.define("AXIS" + std::to_string(a), layout.axes[a]);
    source.flush_denormals = true;
    source.ignore_sign_of_zero = true;
    return source.define("ACTIVE", active)
        .define("GROUP", layout.group_size)
        .define("TURNS", layout.tile[0])
        .define("PARTS", sweep_parts(layout));
}

}  // namespace fieldkiln::llg
