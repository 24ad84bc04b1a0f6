#include "field_energy.hpp"

#include <Eigen/Cholesky>
#include <fieldkiln/maxwell/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/runtime/parallel.hpp>

namespace fieldkiln::maxwell {
namespace {

Matrix root_of_mass(int order, const mesh::Quadrature<4>& rule) {
    if (rule.points.empty()) return mass_matrix(order).llt().matrixU();
    Matrix root = values_at(order, rule.points);
    for (Eigen::Index point = 0; point < root.rows(); ++point) root.row(point) *= std::sqrt(rule.weights[point]);
    return root;
}

// For the listed cells; or, with no list, for all, with 0 for the curved ones.
template <class Real>
std::vector<Real> weights_of(const Part& part, std::span<const Index> list, std::size_t count) {
    std::vector<Real> weights(2 * count);
    runtime::parallel_for(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const Index cell = list.empty() ? part.owned.first + static_cast<Index>(slot) : list[slot];
            if (list.empty() && part.mesh().curved(cell)) continue;
            const double volume = part.mesh().straight(cell).volume / std::pow(part.length, 3);
            weights[2 * slot] = static_cast<Real>(volume * part.model().material(cell).eps_r);
            weights[2 * slot + 1] = static_cast<Real>(volume * part.model().material(cell).mu_r);
        }
    });
    return weights;
}

runtime::Launch launch_for(const Part& part, std::size_t cells, std::size_t real_size) {
    const runtime::DeviceInfo& device = part.device.info();
    return {std::min(runtime::ceil_div(cells, 16), 16 * device.compute_units),
            device.gpu ? std::min<std::size_t>(device.max_group, 128) : 1,
            static_cast<double>(cells * (6 * part.nodes() + 2) * real_size)};
}

}  // namespace

template <class Real>
FieldEnergy<Real>::Share::Share(const Part& part, std::span<const Index> curved_list, const mesh::Quadrature<4>& rule)
    : count(static_cast<std::uint32_t>(curved_list.empty() ? part.owned.size() : curved_list.size())),
      launch(launch_for(part, count, sizeof(Real))),
      root(part.upload<Real>("matrices", in_blocks({root_of_mass(part.order(), rule)}))),
      weights(part.upload<Real>("energy weights", weights_of<Real>(part, curved_list, count))),
      cells(part.list("cell list", curved_list)),
      corners(part.upload<Real>("curvature", corners_of(part.mesh(), curved_list))),
      points(part.upload<Real>("points", flattened(rule.points))),
      kernel(part.device.build<Real>(part.program({numerics::kernels::lanes, numerics::kernels::sums, kernels::dense,
                                                   kernels::deformation, kernels::field_energy})
                                         .define("GROUP", launch.group_size)
                                         .define("CURVED", !curved_list.empty())
                                         .define("POINTS", curved_list.empty() ? part.nodes() : rule.points.size())),
             "maxwell_energy") {}

template <class Real>
auto FieldEnergy<Real>::shares_of(const Part& part) -> std::vector<Share> {
    std::vector<Share> shares;
    shares.push_back(Share(part, {}, {}));
    if (const std::vector<Index> curved = curved_cells(part.mesh(), part.owned); !curved.empty())
        shares.emplace_back(part, curved, mesh::tetrahedron_quadrature(2 * part.order() + 2));
    return shares;
}

template <class Real>
FieldEnergy<Real>::FieldEnergy(const Part& part)
    : scale_(eps0 / 2 * std::pow(part.length, 3)),
      shares_(shares_of(part)),
      sums_(part.device, "energy sums",
            numerics::SumShape::within(
                1, shares_[0].launch.groups + (shares_.size() > 1 ? shares_[1].launch.groups : 0), part.owned.size())) {
}

template <class Real>
void FieldEnergy<Real>::record(DeviceFields<Real> fields, std::function<void(double)> receive) {
    const auto first_level = [&](Buffer<Real>& partials, std::uint64_t offset) {
        for (Share& share : shares_) {
            share.kernel(share.launch, partials, offset, fields.values, share.root, share.weights, share.cells,
                         share.corners, share.points, share.count,
                         static_cast<std::uint32_t>(runtime::ceil_div(share.count, share.launch.groups)));
            offset += share.launch.groups;
        }
    };
    sums_.record(first_level, [scale = scale_ * fields.unit * fields.unit, receive = std::move(receive)](
                                  std::span<const Real> totals) { receive(scale * totals[0]); });
}

template class FieldEnergy<float>;
template class FieldEnergy<double>;

}  // namespace fieldkiln::maxwell
