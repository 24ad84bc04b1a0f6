#include <fieldkiln/maxwell/coupling.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::maxwell {
namespace {

constexpr std::size_t max_boundaries = 65'535;

void check(const Material& material) {
    if (!(material.eps_r > 0 && material.mu_r > 0) || !std::isfinite(material.eps_r * material.mu_r)) {
        throw InputError(fmt::format("eps_r and mu_r must be positive, not {} and {}; describe a metal by a Drude pole",
                                     material.eps_r, material.mu_r));
    }
    if (!(material.sigma >= 0)) throw InputError(fmt::format("sigma must not be negative: {}", material.sigma));
}

void check(const Model& model) {
    if (!model.mesh) throw InputError("the model has no mesh");
    if (model.order < 1 || model.order > max_order)
        throw InputError(fmt::format("the order must be from 1 to {}, not {}", max_order, model.order));
    if (!(model.upwind >= 0 && model.upwind <= 1))
        throw InputError(fmt::format("the upwind share of the flux must be from 0 to 1, not {}", model.upwind));
    if (model.integrator == Integrator::heun && model.upwind != 1)
        throw InputError("Heun's method is stable only with the upwind flux");
    if (model.boundaries.size() > max_boundaries)
        throw InputError(fmt::format("a model can have at most {} boundaries", max_boundaries));
    const auto known = [&](Index material) { return material < model.materials.size(); };
    if (!known(0) || !std::ranges::all_of(model.material_of, known) ||
        (!model.material_of.empty() && model.material_of.size() != model.mesh->size()))
        throw InputError("each cell needs one of the model's materials");
    for (const Material& material : model.materials) check(material);
}

}  // namespace

std::vector<bool> layer_cells(const Model& model) {
    std::vector<bool> taken(model.mesh->size());
    for (const Layer& layer : model.layers) {
        for (const Index cell : layer.cells) {
            if (taken.at(cell))
                throw InputError(fmt::format("{} is in two absorbing layers", model.mesh->describe(cell)));
            taken[cell] = true;
        }
    }
    return taken;
}

const numerics::Tableau* tableau_of(Integrator integrator) {
    if (integrator == Integrator::leapfrog) return nullptr;
    if (integrator == Integrator::heun) return &numerics::heun();
    return integrator == Integrator::rk4 ? &numerics::classic_runge_kutta() : &numerics::low_storage_runge_kutta();
}

double impedance_of(const Material& material) { return std::sqrt(material.mu_r / material.eps_r); }

Coupling::Coupling(Model model) : model_(std::move(model)) {
    check(model_);
    in_layer_ = layer_cells(model_);
    boundary_of_.resize(4 * mesh().size());
    for (std::size_t index = 0; index < model_.boundaries.size(); ++index) {
        const auto claim = [&](Face face) {
            std::uint16_t& owner = boundary_of_.at(4 * std::size_t{face.cell} + face.face);
            if (owner != 0 && owner != index + 1)
                throw InputError(fmt::format("a face of {} is in two boundaries", mesh().describe(face.cell)));
            owner = static_cast<std::uint16_t>(index + 1);
        };
        for (const Face face : model_.boundaries[index].faces) {
            claim(face);
            if (const auto beyond = mesh().neighbour(face)) claim(beyond->face);
        }
    }
}

const Boundary* Coupling::boundary(Face face) const {
    static const Boundary metal;
    if (const std::size_t owner = boundary_of_[4 * std::size_t{face.cell} + face.face])
        return &model_.boundaries[owner - 1];
    return mesh().neighbour(face) ? nullptr : &metal;
}

FluxWeights Coupling::flux(Face face) const {
    const double own = impedance_of(model_.material(face.cell));
    const auto between = [own](double beyond, double share) {
        const double sum = own + beyond;
        return FluxWeights{beyond / sum, share / sum, -own / sum, share * own * beyond / sum};
    };
    const Boundary* const wall = boundary(face);
    if (wall == nullptr) {
        const Index beyond = mesh().neighbour(face)->face.cell;
        return between(impedance_of(model_.material(beyond)), std::max(upwind(face.cell), upwind(beyond)));
    }
    // A mirror image doubles the jump of one field and cancels that of the other.
    if (wall->kind == Boundary::Kind::pec) return {0, upwind(face.cell) / own, -1, 0};
    if (wall->kind == Boundary::Kind::pmc) return {1, 0, 0, upwind(face.cell) * own};
    return between(wall->impedance > 0 ? wall->impedance / z0 : own, 1);
}

}  // namespace fieldkiln::maxwell
