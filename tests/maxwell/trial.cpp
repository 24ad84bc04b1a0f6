#include "trial.hpp"

#include <Eigen/LU>

#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/maxwell/time_step.hpp>

namespace fieldkiln::test {
namespace {

// E above Z0 H.
using Pair = Eigen::Matrix<double, 2, 3, Eigen::RowMajor>;

Pair pair_of(const maxwell::Fields& fields) {
    Pair pair;
    pair << Eigen::RowVector3d(fields.e.data()), maxwell::z0 * Eigen::RowVector3d(fields.h.data());
    return pair;
}

double relative_error(const maxwell::Model& model, std::span<const double> coefficients, const Field& exact,
                      const Field& scale) {
    const mesh::Quadrature<4> rule = mesh::tetrahedron_quadrature(2 * model.order + 4);
    const maxwell::Matrix basis = maxwell::values_at(model.order, rule.points);
    double error = 0;
    double norm = 0;
    for (mesh::Index cell = 0; cell < model.mesh->size(); ++cell) {
        const maxwell::Matrix values =
            basis.lazyProduct(maxwell::Matrix::Map(&coefficients[6 * basis.cols() * cell], basis.cols(), 6));
        const double volume = model.mesh->straight(cell).volume;
        for (Eigen::Index point = 0; point < values.rows(); ++point) {
            const mesh::Location location{cell, rule.points[point]};
            const mesh::Matrix3 rows = model.mesh->deformation(location);
            const Eigen::Matrix3d deformation =
                Eigen::Matrix3d::NullaryExpr([&](auto i, auto j) { return rows[i][j]; });
            const mesh::Point position = model.mesh->position(location);
            const double weight = volume * rule.weights[point] * deformation.determinant();
            const Pair right = pair_of(exact(position));
            error += weight * (Pair(&values(point, 0)) * deformation.inverse() - right).squaredNorm();
            norm += weight * (scale ? pair_of(scale(position)) : right).squaredNorm();
        }
    }
    return std::sqrt(error / norm);
}

}  // namespace

template <class Real>
Trial<Real>::Trial(const maxwell::Model& model, const maxwell::Sources& sources, runtime::Device& on,
                   std::optional<maxwell::CellRange> owned)
    : coupling_(std::make_shared<const maxwell::Coupling>(model)), solver_(on, coupling_, sources, owned) {}

template <class Real>
double Trial<Real>::stable_step() const {
    return maxwell::stable_step(*coupling_).dt;
}

template <class Real>
void Trial<Real>::start(const Field& field) {
    solver_.project([&] { return field; });
}

template <class Real>
void Trial<Real>::step(double dt, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) solver_.step(time_ + static_cast<double>(i) * dt, dt);
    time_ += static_cast<double>(count) * dt;
}

template <class Real>
void Trial<Real>::run(double duration, double longest) {
    const double count = std::ceil(duration / longest);
    step(duration / count, static_cast<std::size_t>(count));
}

template <class Real>
double Trial<Real>::energy() {
    const auto joules = std::make_shared<double>();  // outlives a flush that throws
    solver_.energy([=](double sum) { *joules = sum; });
    solver_.flush();
    return *joules;
}

template <class Real>
std::vector<double> Trial<Real>::coefficients() {
    const maxwell::DeviceFields<Real> fields = solver_.fields();
    const std::vector<Real> values = fields.values.download();
    std::vector<double> scaled(6 * maxwell::cell_nodes(coupling_->model().order) * solver_.owned().size());
    for (std::size_t i = 0; i < scaled.size(); ++i) scaled[i] = fields.unit * values[i];
    return scaled;
}

template <class Real>
double Trial<Real>::error(const Field& exact, const Field& scale) {
    return relative_error(coupling_->model(), coefficients(), exact, scale);
}

template class Trial<float>;
template class Trial<double>;

double step_by_rule(const maxwell::Model& model, double factor) {
    double steepest = 0;
    for (mesh::Index cell = 0; cell < model.mesh->size(); ++cell) {
        double sum = 0;
        for (const auto& [x, y, z] : model.mesh->straight(cell).gradients) sum += std::hypot(x, y, z);
        steepest = std::max(steepest, sum);
    }
    return factor / (steepest * maxwell::c0 * std::pow(model.order + 1, 4.0 / 3));
}

double difference(const std::vector<double>& one, const std::vector<double>& other) {
    const Eigen::Map<const Eigen::ArrayXd> first(one.data(), std::ssize(one));
    const Eigen::Map<const Eigen::ArrayXd> second(other.data(), std::ssize(other));
    return (first - second).abs().maxCoeff<Eigen::PropagateNaN>() / first.abs().maxCoeff();
}

}  // namespace fieldkiln::test
