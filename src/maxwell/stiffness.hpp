// Cheap measures of how fast the operator is at each cell.
#pragma once

#include <fieldkiln/maxwell/coupling.hpp>

namespace fieldkiln::maxwell {

/// Each measure is a speed over a length, of the cell and its neighbours. They weigh faces, walls and curvature in
/// different ways, so that a cell which exceeds another in none of them is no faster.
struct Stiffness {
    std::array<float, 9> measures{};

    /// Three times the wave speed, in c0, over the inradius.
    [[nodiscard]] float plain() const { return measures[0]; }
    /// The most by which this cell can be faster than another.
    [[nodiscard]] float over(const Stiffness& other) const {
        float ratio = 0;
        for (std::size_t i = 0; i < measures.size(); ++i) ratio = std::max(ratio, measures[i] / other.measures[i]);
        return ratio;
    }
};

[[nodiscard]] std::vector<Stiffness> stiffness_of_cells(const Coupling& coupling);

}  // namespace fieldkiln::maxwell
