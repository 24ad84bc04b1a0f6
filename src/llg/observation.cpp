#include <fieldkiln/llg/observation.hpp>

#include <fmt/core.h>

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::llg {

void throw_any_fault(const numerics::FaultRecord& fault, const Grid& grid, std::size_t systems) {
    const auto found = fault.read();
    if (!found) return;
    const auto& cells = grid.cells;
    throw Error(fmt::format("non-finite magnetisation in step {}, at cell ({}, {}, {}){}", found->step + 1,
                            found->id_low % cells[0], found->id_low / cells[0], found->id_high % cells[2],
                            systems > 1 ? fmt::format(" of system {}", found->id_high / cells[2]) : ""));
}

void require_finite(std::span<const Observation> seen, const numerics::FaultRecord& fault, const Grid& grid) {
    for (const Observation& system : seen) {
        if (std::isfinite(dot(system.m, system.m) + system.total_energy())) continue;
        throw_any_fault(fault, grid, seen.size());
        throw Error("the mean magnetisation or the energy is not finite");
    }
}

}  // namespace fieldkiln::llg
