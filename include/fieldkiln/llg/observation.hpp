// What the solvers report of a state.
#pragma once

#include <fieldkiln/llg/model.hpp>
#include <fieldkiln/numerics/fault_record.hpp>
#include <span>

namespace fieldkiln::llg {

/// One system at one time. A slab gives its share: the shares of all slabs add up to these values.
struct Observation {
    Vector m{};           ///< the mean over the sample, weighted by Ms
    double exchange = 0;  ///< energies in J; zero unless asked for
    double uniaxial = 0;
    double cubic = 0;
    double zeeman = 0;
    double demag = 0;
    double dmi_interface = 0;
    double dmi_bulk = 0;

    [[nodiscard]] double total_energy() const {
        return exchange + uniaxial + cubic + zeeman + demag + dmi_interface + dmi_bulk;
    }
};

/// Gets one Observation per system.
using Observer = std::function<void(std::span<const Observation>)>;

/// In the order of terms.cl. Those before `slonczewski` have an energy.
enum class Term {
    exchange,
    uniaxial,
    cubic,
    zeeman,
    demag,
    dmi_interface,
    dmi_bulk,
    slonczewski,
    spin_orbit,
    thermal,
    zhang_li
};

struct EnergyTerm {
    Term term;
    const char* column;
    double Observation::* value;
};

inline constexpr std::array<EnergyTerm, 7> energy_terms{{
    {Term::exchange, "E_exchange", &Observation::exchange},
    {Term::uniaxial, "E_uniaxial", &Observation::uniaxial},
    {Term::cubic, "E_cubic", &Observation::cubic},
    {Term::zeeman, "E_zeeman", &Observation::zeeman},
    {Term::demag, "E_demag", &Observation::demag},
    {Term::dmi_interface, "E_dmi_interface", &Observation::dmi_interface},
    {Term::dmi_bulk, "E_dmi_bulk", &Observation::dmi_bulk},
}};

/// Throws Error, naming the step and the cell, if a kernel has reported a non-finite value.
void throw_any_fault(const numerics::FaultRecord& fault, const Grid& grid, std::size_t systems);

/// Throws Error unless all that was seen is finite.
void require_finite(std::span<const Observation> seen, const numerics::FaultRecord& fault, const Grid& grid);

}  // namespace fieldkiln::llg
