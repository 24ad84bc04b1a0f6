#include "source_loads.hpp"

#include <fmt/core.h>

#include <Eigen/LU>
#include <ranges>

#include "face_set.hpp"
#include "traces.hpp"

namespace fieldkiln::maxwell {
namespace {

using Eigen::Vector3d;

Matrix with_metric(const Coupling& coupling, Face face, std::span<const mesh::Barycentric> points, Matrix fields) {
    for (Eigen::Index i = 0; i < fields.rows(); ++i) {
        const Eigen::Matrix3d metric = penalty_metric(coupling, face, points[i]);
        for (const int first : {0, 3}) fields.block<1, 3>(i, first) *= metric;
    }
    return fields;
}

// As the solver takes a curved wall's penalty on its own fields: by quadrature of the polynomial through the points.
// Ports rely on that, since they work out the same flux to measure by.
Matrix with_projected_metric(const Coupling& coupling, Face face, const Matrix& fields) {
    const int order = coupling.model().order;
    const mesh::Quadrature<3> rule = mesh::triangle_quadrature(2 * order);
    const auto points = rule.points |
                        std::views::transform([&](const auto& at) { return mesh::in_cell(face.face, at); }) |
                        std::ranges::to<std::vector>();
    const Matrix values = face_values(order, rule) * from_face_points(order);
    const Matrix weighted = values.transpose() * Eigen::VectorXd::Map(rule.weights.data(), values.rows()).asDiagonal();
    return Matrix(weighted * values).inverse() * weighted * with_metric(coupling, face, points, values * fields);
}

Load face_load(const Part& part, const FaceSource& source, Face face, std::span<const mesh::Barycentric> points) {
    Load load{.place = face, .strengths = Matrix(points.size(), 6)};
    const Matrix jumps = jumps_at(part.mesh(), source, face, points);
    const Matrix along = is_curved_wall(part.coupling, face) && !source.delay
                             ? with_projected_metric(part.coupling, face, jumps)
                             : with_metric(part.coupling, face, points, jumps);
    const Vector3d gradient(part.mesh().straight(face.cell).gradients[face.face].data());
    const Vector3d n = -gradient.normalized();
    const FluxWeights weights = part.coupling.flux(face);
    const Material& material = part.model().material(face.cell);
    for (Eigen::Index i = 0; i < jumps.rows(); ++i) {
        const auto turned = [&](int first) -> Eigen::RowVector3d {
            return n.cross(jumps.block<1, 3>(i, first).transpose());
        };
        load.strengths.row(i) << (weights.e_from_h * turned(3) + weights.e_from_e * along.block<1, 3>(i, 0)) /
                                     material.eps_r,
            (weights.h_from_e * turned(0) + weights.h_from_h * along.block<1, 3>(i, 3)) / material.mu_r;
        if (source.delay) load.delays.push_back(source.delay(part.mesh().position({face.cell, points[i]})));
    }
    load.strengths *= 3 * gradient.norm() * part.length;
    return load;
}

// The current meets covariant test functions, so its components are F^-1 times its own.
DipoleLoad dipole_load(const Part& part, const PointSource& source, const Matrix& inverse_mass) {
    const Index cell = source.location.cell;
    const Matrix moment = vector_of(source.moment).transpose() * to_physical(part.mesh(), source.location);
    const Matrix values = values_at(part.order(), std::span(&source.location.at, 1));
    const Matrix field = inverse_mass.lazyProduct(values.transpose()).eval().lazyProduct(moment) /
                         (-eps0 * part.model().material(cell).eps_r * part.mesh().straight(cell).volume);
    const double largest = std::max(field.cwiseAbs().maxCoeff(), std::numeric_limits<double>::min());
    return {cell, field / largest, [largest, waveform = source.waveform](double t) { return largest * waveform(t); }};
}

// Moves the size of a source's strengths, and its least delay, into its signal.
void add_source(SourceLoads& all, const Part& part, std::vector<Load> loads, const Waveform& waveform) {
    double largest = 0;
    double earliest = std::numeric_limits<double>::infinity();
    for (const Load& load : loads) {
        if (!load.strengths.allFinite() || !std::ranges::all_of(load.delays, [](double t) { return std::isfinite(t); }))
            throw InputError(fmt::format("a source is not finite in {}", part.mesh().describe(load.place.cell)));
        largest = std::max(largest, load.strengths.cwiseAbs().maxCoeff());
        earliest = std::min(earliest, load.delays.empty() ? 0 : std::ranges::min(load.delays));
    }
    if (largest == 0) return;
    for (Load& load : loads) {
        load.signal = all.signals.size();
        load.strengths /= largest;
        for (double& delay : load.delays) all.longest_delay = std::max(all.longest_delay, delay -= earliest);
        all.loads.push_back(std::move(load));
    }
    all.signals.emplace_back([=](double t) { return largest * waveform(t - earliest); });
}

// A waveform need not be defined beyond the end of the run.
double size_if_defined(const Waveform& signal, double t) {
    try {
        return std::abs(signal(t));
    } catch (const Error&) {
        return std::numeric_limits<double>::infinity();
    }
}

double inradius_over_speed(const Part& part, Index cell) {
    double inverse_radius = 0;
    for (const Point& gradient : part.mesh().straight(cell).gradients)
        inverse_radius += Vector3d(gradient.data()).norm();
    const Material& material = part.model().material(cell);
    return std::sqrt(material.eps_r * material.mu_r) / (c0 * inverse_radius);
}

}  // namespace

SourceLoads::SourceLoads(const Part& part, const Sources& sources) {
    std::vector<std::vector<mesh::Barycentric>> points;
    for (int face = 0; face < 4 && !sources.faces.empty(); ++face) points.push_back(points_on_face(part.order(), face));
    for (const FaceSource& source : sources.faces) {
        std::vector<Load> own;
        own.reserve(source.faces.size());
        for (const Face face : source.faces) own.push_back(face_load(part, source, face, points[face.face]));
        add_source(*this, part, std::move(own), source.waveform);
    }
    const Matrix inverse_mass = inverse_mass_matrix(part.order());
    for (const PointSource& source : sources.points) dipoles.push_back(dipole_load(part, source, inverse_mass));
    std::ranges::stable_sort(loads, {}, &Load::place);
    const double share = 1 / static_cast<double>(2 * (part.order() + 1) * (loads.size() + dipoles.size()));
    for (const Load& load : loads) spacing += share * inradius_over_speed(part, load.place.cell);
    for (const DipoleLoad& dipole : dipoles) spacing += share * inradius_over_speed(part, dipole.cell);
}

double SourceLoads::typical_field() const {
    // Each signal's peak over seven decades of time. One that is still growing then counts only for the first three.
    constexpr int samples_per_decade = 300;
    double typical = 0;
    std::vector<Waveform> all = signals;
    all.append_range(dipoles | std::views::transform(&DipoleLoad::signal));
    for (const Waveform& signal : all) {
        std::array<double, 7> peaks{};
        for (int i = 0; i < 7 * samples_per_decade; ++i) {
            const double value = size_if_defined(signal, spacing * std::pow(10.0, 1.0 * i / samples_per_decade));
            double& peak = peaks[i / samples_per_decade];
            peak = std::max(peak, value);
        }
        const double before_last = *std::max_element(peaks.begin(), peaks.end() - 1);
        const bool growing = !(peaks.back() <= 1e6 * before_last) || std::isinf(before_last);
        typical = std::max(typical, growing ? std::max({peaks[0], peaks[1], peaks[2]}) : before_last);
    }
    return typical;
}

std::vector<mesh::Barycentric> points_on_face(int order, int face) {
    std::vector<mesh::Barycentric> points = interpolation_points(order);
    points.resize(face_nodes(order));
    for (mesh::Barycentric& point : points) point = mesh::in_cell(face, {point[0], point[1], point[2]});
    return points;
}

Matrix from_face_points(int order) {
    return Matrix(values_at(order, points_on_face(order, 3)).leftCols(face_nodes(order))).inverse();
}

Matrix jumps_at(const mesh::Tetrahedra& mesh, const FaceSource& source, Face face,
                std::span<const mesh::Barycentric> points) {
    Matrix jumps(points.size(), 6);
    for (Eigen::Index i = 0; i < jumps.rows(); ++i) {
        const mesh::Location location{face.cell, points[i]};
        const Point normal = point_of(vector_of(mesh.area_normal(face, location.at)).normalized());
        jumps.row(i) = covariant(mesh, location, source.jump(face, mesh.position(location), normal));
    }
    return jumps;
}

Matrix lift_from_points(int order, int face) { return lift_matrix(order, face) * from_face_points(order); }

}  // namespace fieldkiln::maxwell
