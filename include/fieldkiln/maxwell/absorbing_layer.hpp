#pragma once

#include <optional>

#include <fieldkiln/maxwell/model.hpp>

namespace fieldkiln::maxwell {

struct LayerProfile {
    double reflection = 1e-4;     ///< of the amplitude, there and back at normal incidence
    double power = 2;             ///< the rates grow as this power of the depth
    std::optional<double> shift;  ///< in 1/s; by default a hundredth of the wave speed over the thickness
};

/// Makes a layer of cells that lie in slabs round the box of all other cells, for the model's mesh and materials.
/// Throws InputError if they do not.
[[nodiscard]] Layer absorbing_layer(const Model& model, std::vector<Index> cells, const LayerProfile& profile = {});

}  // namespace fieldkiln::maxwell
