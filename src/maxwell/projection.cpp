#include "projection.hpp"

#include <fmt/core.h>

#include <fieldkiln/runtime/parallel.hpp>

namespace fieldkiln::maxwell {

double unit_for(double size) { return std::isnormal(size) ? std::exp2(std::logb(size)) : 1; }

template <class Real>
double project_onto(Buffer<Real>& fields, const Part& part, const FieldFunctions& make, double least) {
    const mesh::Quadrature<4> rule = mesh::tetrahedron_quadrature(2 * part.order() + 2);
    const Matrix projection = projection_matrix(part.order(), rule);
    const std::size_t cell_values = 6 * part.nodes();
    // Each cell has its own unit at first, so that the host holds the fields only once, as Real.
    std::vector<Real> values(part.owned.size() * cell_values);
    std::vector<double> sizes(part.owned.size());
    runtime::parallel_for(sizes.size(), [&](std::size_t begin, std::size_t end) {
        const auto function = make();
        Eigen::Matrix<double, Eigen::Dynamic, 6, Eigen::RowMajor> samples(rule.points.size(), 6);
        decltype(samples) coefficients;
        for (std::size_t slot = begin; slot < end; ++slot) {
            const Index cell = part.owned.first + static_cast<Index>(slot);
            for (Eigen::Index point = 0; point < samples.rows(); ++point) {
                const mesh::Location location{cell, rule.points[point]};
                samples.row(point) = covariant(part.mesh(), location, function(part.mesh().position(location)));
            }
            if (!samples.allFinite())
                throw InputError(fmt::format("the initial fields are not finite in {}", part.mesh().describe(cell)));
            coefficients.noalias() = projection * samples;
            sizes[slot] = coefficients.cwiseAbs().maxCoeff();
            coefficients /= unit_for(sizes[slot]);
            std::copy_n(coefficients.data(), cell_values, &values[slot * cell_values]);
        }
    });
    const double unit = unit_for(std::max(least, std::ranges::max(sizes)));
    for (std::size_t slot = 0; slot < sizes.size(); ++slot) {
        const double factor = unit_for(sizes[slot]) / unit;
        for (Real& value : std::span(values).subspan(slot * cell_values, cell_values))
            value = static_cast<Real>(value * factor);
    }
    fields.upload(values);
    return unit;
}

template double project_onto(Buffer<float>&, const Part&, const FieldFunctions&, double);
template double project_onto(Buffer<double>&, const Part&, const FieldFunctions&, double);

}  // namespace fieldkiln::maxwell
