#include <fieldkiln/llg/model.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::llg {

Material preset(std::string_view name) {
    if (name == "cobalt") {
        return {
            .saturation = 1400e3, .stiffness = 30e-12, .alpha = 0.5, .uniaxial = 520e3, .lattice_constant = 0.25e-9};
    }
    if (name == "iron") {
        return {.saturation = 1700e3, .stiffness = 21e-12, .alpha = 0.5, .cubic = 48e3, .lattice_constant = 0.286e-9};
    }
    if (name == "nickel") {
        return {.saturation = 490e3, .stiffness = 9e-12, .alpha = 0.5, .cubic = -5.7e3, .lattice_constant = 0.345e-9};
    }
    throw InputError(fmt::format("unknown material '{}'; expected cobalt, iron or nickel", name));
}

double Model::hottest() const { return std::ranges::max(temperatures); }

double Model::bias_correction() const {
    const double alpha2 = material.alpha * material.alpha;
    return correct_step_bias ? (5 - 3 * alpha2) / (2 + 2 * alpha2) + (coupled(0) || coupled(1) || coupled(2) ? 1 : 0)
                             : 0;
}

void validate(const Model& model) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw InputError(message);
    };
    const auto positive = [](double value) { return value > 0 && std::isfinite(value); };
    const auto not_negative = [](double value) { return value >= 0 && std::isfinite(value); };
    const auto& cells = model.grid.cells;
    require(std::ranges::min(cells) >= (model.grid.node_centred ? 2 : 1),
            "each axis needs at least one cell, or two nodes");
    require(std::ranges::all_of(model.grid.cell_size, positive), "the cell size must be positive");
    require(positive(model.material.saturation) && positive(model.gamma0), "Ms and gamma0 must be positive");
    require(not_negative(model.material.stiffness) && not_negative(model.material.alpha),
            "A and alpha must not be negative");
    require(model.systems() > 0 && std::ranges::all_of(model.temperatures, not_negative),
            "each system needs a temperature that is not negative");

    // A cell's id is two 32-bit words, and a position along an axis is an int.
    constexpr std::size_t word = std::size_t{1} << 32;
    if (std::ranges::max(cells) > word / 4 || cells[0] * cells[1] > word || cells[2] * model.systems() > word ||
        cells[0] * cells[1] > word * 256 / (cells[2] * model.systems())) {
        throw InputError(
            fmt::format("{} x {} x {} cells in {} system(s) is too large for any device's memory; the limits are 2^40 "
                        "cells in all, "
                        "2^30 along an axis, and 2^32 both for nx ny and for nz times the systems",
                        cells[0], cells[1], cells[2], model.systems()));
    }
}

}  // namespace fieldkiln::llg
