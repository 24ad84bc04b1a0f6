#include "spectrum.hpp"

#include <Eigen/Eigenvalues>

#include <fieldkiln/numerics/runge_kutta.hpp>

namespace fieldkiln::maxwell {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double tolerated_gain = 1 + 1e-6;  // Heun's method amplifies every undamped oscillation

// Fields that are orthonormal in energy, their loads, and the operator among them.
struct Krylov {
    MatrixXd fields;
    MatrixXd loads;
    MatrixXd hessenberg;
};

Krylov arnoldi(const Patch& patch, Exchange exchange, Eigen::Index iterations) {
    VectorXd load = patch.noise_load();
    MatrixXd fields(load.size(), iterations);
    MatrixXd loads(load.size(), iterations);
    MatrixXd hessenberg = MatrixXd::Zero(iterations, iterations);
    Eigen::Index size = 0;
    while (size < iterations) {
        const VectorXd field = patch.field_of(load);
        const double norm = std::sqrt(field.dot(load));
        if (!(norm > 1e-5 * hessenberg.norm())) break;  // the space is closed, to the accuracy of its basis
        if (size > 0) hessenberg(size, size - 1) = norm;
        fields.col(size) = field / norm;
        loads.col(size) = load / norm;
        load = patch.load_of_rate(fields.col(size), exchange);
        ++size;
        for (int pass = 0; pass < 2; ++pass) {
            const VectorXd shares = fields.leftCols(size).transpose() * load;
            load.noalias() -= loads.leftCols(size) * shares;
            hessenberg.col(size - 1).head(size) += shares;
        }
    }
    fields.conservativeResize(Eigen::NoChange, size);
    loads.conservativeResize(Eigen::NoChange, size);
    return {std::move(fields), std::move(loads), hessenberg.topLeftCorner(size, size)};
}

}  // namespace

double pace_of(Integrator integrator, std::complex<double> rate) {
    if (rate == 0.0) return 0;
    const std::complex<double> direction = std::polar(1.0, std::arg(std::complex(-std::abs(rate.real()), rate.imag())));
    // In the left half-plane a ray leaves each scheme's region once, before 5.
    double reach = 0;
    for (double stride = 4; stride > 1e-5; stride /= 2) {
        if (std::abs(tableau_of(integrator)->gain((reach + stride) * direction)) <= tolerated_gain) reach += stride;
    }
    return std::abs(rate) / reach;
}

FastestMode fastest_mode(const Patch& patch, Integrator integrator, Exchange exchange, Eigen::Index iterations) {
    const Krylov space = arnoldi(patch, exchange, iterations);
    const Eigen::EigenSolver<MatrixXd> ritz(space.hessenberg);
    const VectorXd paces = ritz.eigenvalues().unaryExpr([&](std::complex<double> rate) {
        return integrator == Integrator::leapfrog ? c0 * std::abs(rate) / 2 : pace_of(integrator, c0 * rate);
    });
    Eigen::Index mode = 0;
    const double pace = paces.maxCoeff(&mode);
    const auto shares = ritz.pseudoEigenvectors().col(mode);
    const VectorXd energies = (space.fields * shares).cwiseProduct(space.loads * shares);
    Eigen::Index place = 0;
    energies.reshaped(Eigen::AutoSize, std::ssize(patch.cells())).colwise().sum().maxCoeff(&place);
    return {pace, patch.cells()[place]};
}

}  // namespace fieldkiln::maxwell
