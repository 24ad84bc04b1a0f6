#include "source_loads.hpp"

#include <fmt/core.h>

#include <Eigen/LU>
#include <ranges>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

using Eigen::Vector3d;

Load face_load(const Part& part, const FaceSource& source, Face face, std::span<const mesh::Barycentric> points) {
    const Vector3d gradient(part.mesh().straight(face.cell).gradients[face.face].data());
    const Vector3d n = -gradient.normalized();
    const double area_over_volume = 3 * gradient.norm() * part.length;
    const FluxWeights weights = part.coupling.flux(face);
    const Material& material = part.model().material(face.cell);
    Load load{.place = face, .strengths = Matrix(points.size(), 6)};
    for (Eigen::Index i = 0; i < load.strengths.rows(); ++i) {
        const mesh::Location location{face.cell, points[i]};
        const Point position = part.mesh().position(location);
        const Vector3d normal = Vector3d(part.mesh().area_normal(face, location.at).data()).normalized();
        const auto jump =
            covariant(part.mesh(), location, source.jump(face, position, {normal[0], normal[1], normal[2]}));
        const Vector3d e = jump.head<3>();
        const Vector3d h = jump.tail<3>();
        const Eigen::Matrix3d metric = penalty_metric(part.coupling, face, location.at);
        load.strengths.row(i) << (weights.e_from_h * n.cross(h) + weights.e_from_e * metric * e).transpose() /
                                     material.eps_r,
            (weights.h_from_e * n.cross(e) + weights.h_from_h * metric * h).transpose() / material.mu_r;
        if (source.delay) load.delays.push_back(source.delay(position));
    }
    load.strengths *= area_over_volume;
    return load;
}

// The current meets covariant test functions, so its components are F^-1 times its own.
DipoleLoad dipole_load(const Part& part, const PointSource& source) {
    const Index cell = source.location.cell;
    const Matrix moment = vector_of(source.moment).transpose() * to_physical(part.mesh(), source.location);
    const Matrix values = values_at(part.order(), std::span(&source.location.at, 1));
    const Matrix field = inverse_mass_matrix(part.order()).lazyProduct(values.transpose()).eval().lazyProduct(moment) /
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
    for (const PointSource& source : sources.points) dipoles.push_back(dipole_load(part, source));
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

Matrix lift_from_points(int order, int face) {
    const Matrix values = values_at(order, points_on_face(order, face))(Eigen::all, nodes_of_face(order, face));
    return lift_matrix(order, face) * values.inverse();
}

}  // namespace fieldkiln::maxwell
