#pragma once

#include <fieldkiln/io/case.hpp>
#include <fieldkiln/llg/solver.hpp>

namespace fieldkiln::llg {

/// One column of energy.
struct EnergyTerm {
    std::string name;
    double Observation::*value;
};

/// What a case asks for, in the module's own types.
struct Setup {
    Model model;
    expr::Value initial;  ///< m, of position
    expr::Value field;    ///< H in A/m, of time
    bool thermal = false;
    std::vector<double> temperatures{0};  ///< the user's; systems are [temperature][replica]
    std::size_t replicas = 1;
    std::optional<double> average_from;
    std::vector<std::size_t> profile_axes;

    /// The terms that are not identically zero.
    [[nodiscard]] std::vector<EnergyTerm> energy_terms() const;
    /// What comes before a system's column and array names: nothing for a single system, else "T300." or "T300.r0.".
    [[nodiscard]] std::string prefix(std::size_t system) const;
    /// "300 K", for a legend; nothing for a single system.
    [[nodiscard]] std::string label(std::size_t system) const;
};

inline constexpr const char* table_file = "table.csv";
[[nodiscard]] std::string profile_file(std::size_t axis);

/// Throws InputError at the offending key.
[[nodiscard]] Setup read_setup(const io::Case& input);

/// Writes into the case what a preset or a worked-out default supplied.
void record_defaults(const Setup& setup, io::Case& input);

}  // namespace fieldkiln::llg
