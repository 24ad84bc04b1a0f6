#pragma once

#include <fieldkiln/io/case.hpp>
#include <fieldkiln/llg/minimiser.hpp>
#include <fieldkiln/llg/time_step.hpp>

namespace fieldkiln::llg {

/// In the order of Scheme.
inline constexpr std::array<std::string_view, 3> scheme_names{"heun", "rk4", "dormand_prince"};

/// [minimize]
struct Relaxation {
    Applied applied;
    Minimisation limits;
    std::optional<bool> nudge;
};

/// [hysteresis]
struct Loop {
    std::vector<Vector> fields;  ///< of each point, A/m
    Minimisation limits;
    Vector axis{1, 0, 0};  ///< along the longest leg
    std::optional<std::size_t> snapshot_every;
};

/// What a case asks for, in the module's own types.
struct Setup {
    Magnet magnet;
    bool thermal = false;
    std::vector<double> temperatures{0};  ///< systems are [temperature][replica]
    std::size_t replicas = 1;
    std::optional<double> average_from;
    std::optional<Relaxation> minimize;
    std::optional<Loop> loop;
    std::optional<Scheme> scheme;  ///< none without [time]
    bool adaptive = false;
    std::vector<std::size_t> profile_axes;
    bool charge_column = false;
    bool ovf = false;

    [[nodiscard]] std::size_t systems() const { return magnet.temperatures.size(); }
    /// What comes before a system's column and array names: nothing for a single system, else "T300." or "T300.r0.".
    [[nodiscard]] std::string prefix(std::size_t system) const;
    /// "300 K", for a legend; nothing for a single system.
    [[nodiscard]] std::string label(std::size_t system) const;
};

inline constexpr const char* table_file = "table.csv";
[[nodiscard]] std::string profile_file(std::size_t axis);

/// Throws InputError at the offending key. It evaluates nothing cell by cell.
[[nodiscard]] Setup read_setup(const io::Case& input);

}  // namespace fieldkiln::llg
