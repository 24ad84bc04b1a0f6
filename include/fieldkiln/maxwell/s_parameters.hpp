#pragma once

#include <Eigen/Core>
#include <string>

#include <fieldkiln/maxwell/port.hpp>
#include <fieldkiln/maxwell/spectra.hpp>

namespace fieldkiln::maxwell {

/// Of power waves, each against its own port's impedance at that frequency, with the time factor exp(-i w t).
struct SParameters {
    std::vector<double> frequencies;
    std::vector<Eigen::MatrixXcd> matrices;  ///< for each frequency: (to, from)
    std::vector<bool> driven;                ///< for each port
    std::optional<double> line_impedance;    ///< if all ports are TEM lines of one impedance
    /// The largest wave that a port which is never driven sent back in, relative to the driving one. The entries are
    /// uncertain by this much times that port's own reflection.
    double echo = 0;
};

/// `runs[i]` watched all `ports` while port `driven[i]` alone was driven. With all ports driven, what their boundaries
/// reflect cancels. Otherwise the missing columns follow from reciprocity, and entries between undriven ports are 0.
[[nodiscard]] SParameters s_parameters(std::span<const Port> ports, std::span<const std::size_t> driven,
                                       std::span<const Spectra> runs);

/// The text of a Touchstone 1 file, whose name should end in .sNp for N ports. Its time factor is exp(+i w t).
[[nodiscard]] std::string touchstone(const SParameters& s);

}  // namespace fieldkiln::maxwell
