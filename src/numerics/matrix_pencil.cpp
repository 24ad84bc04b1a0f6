#include "matrix_pencil.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <Eigen/SVD>

namespace fieldkiln::numerics {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXcd;

Eigen::VectorXcd ratios_in(const Matrix& series) {
    const Index lags = 3 * series.rows() / 5;
    const Index starts = series.rows() - lags + 1;
    Matrix hankel(lags, starts * series.cols());
    for (Index start = 0; start < starts; ++start)
        hankel.middleCols(start * series.cols(), series.cols()) = series.middleRows(start, lags);
    Eigen::JacobiSVD<Matrix> svd(hankel, Eigen::ComputeThinU);
    const Index rank = std::min(svd.setThreshold(1e-10).rank(), 3 * lags / 4);
    if (rank == 0) return {};
    const Matrix early = svd.matrixU().topLeftCorner(lags - 1, rank);
    const Matrix late = svd.matrixU().bottomLeftCorner(lags - 1, rank);
    return Eigen::ComplexEigenSolver<Matrix>(Matrix(early.colPivHouseholderQr().solve(late)), false).eigenvalues();
}

}  // namespace

std::vector<Exponential> matrix_pencil(std::span<const Complex> series, std::size_t channels) {
    const auto width = static_cast<Index>(channels);
    const Index length = std::ssize(series) / width;
    const Matrix values = Eigen::Map<const Matrix>(series.data(), width, length).transpose();
    const Eigen::VectorXcd ratios = ratios_in(values);
    if (ratios.size() == 0) return {};

    // Each column peaks at 1, at one end or the other.
    Matrix powers(length, ratios.size());
    for (Index k = 0; k < ratios.size(); ++k) {
        const bool grows = std::abs(ratios[k]) > 1;
        Complex power = 1;
        for (Index n = 0; n < length; ++n, power *= grows ? 1.0 / ratios[k] : ratios[k])
            powers(grows ? length - 1 - n : n, k) = power;
    }
    const Matrix weights = powers.colPivHouseholderQr().solve(values);
    std::vector<Exponential> all;
    for (Index k = 0; k < ratios.size(); ++k) {
        all.push_back({ratios[k], {}});
        for (Index c = 0; c < width; ++c) all.back().amplitudes.push_back(weights(k, c) * powers(0, k));
    }
    return all;
}

}  // namespace fieldkiln::numerics
