#include <fieldkiln/maxwell/port.hpp>

#include <fmt/core.h>

#include <numbers>

#include <fieldkiln/runtime/error.hpp>

#include "port_section.hpp"

namespace fieldkiln::maxwell {
namespace {

using std::numbers::pi;

struct Side {
    Vector axis;
    double low = 0;
    double length = 0;

    [[nodiscard]] double phase(int half_waves, const Point& position) const {
        return half_waves * pi * (axis.dot(vector_of(position)) - low) / length;
    }
};

Side side_along(const Vector& axis, std::span<const Edge> rim) {
    const Vector signed_axis = preference(axis) < 0 ? Vector(-axis) : axis;
    std::vector<double> places;
    for (const Edge& edge : rim) {
        for (const Point& end : edge) places.push_back(signed_axis.dot(vector_of(end)));
    }
    const auto [low, high] = std::ranges::minmax(places);
    return {signed_axis, low, high - low};
}

// The longer comes first.
std::array<Side, 2> sides_of(const PortSection& section) {
    constexpr double rounding = 1e-4;
    const Vector along = (vector_of(section.rim.front()[1]) - vector_of(section.rim.front()[0])).normalized();
    Side a = side_along(along, section.rim);
    Side b = side_along(section.inward.cross(along), section.rim);
    if (std::abs(a.length * b.length / section.area - 1) > rounding)
        throw InputError("the faces of a waveguide port must fill a rectangle");
    if (section.metal != section.rim)
        throw InputError("a waveguide port needs conducting walls all round it, and none within it");
    const bool square = std::abs(a.length / b.length - 1) < rounding;
    if (square ? preference(a.axis) < preference(b.axis) : a.length < b.length) std::swap(a, b);
    return {a, b};
}

}  // namespace

Port Port::rectangular(const Model& model, std::span<const Face> faces, RectangularMode mode) {
    const bool te = mode.kind == RectangularMode::Kind::te;
    if (std::min(mode.m, mode.n) < (te ? 0 : 1) || std::max(mode.m, mode.n) < 1)
        throw InputError(fmt::format("a rectangle has no mode {} {},{}", te ? "TE" : "TM", mode.m, mode.n));
    const PortSection section(model, faces);
    const std::array<Side, 2> sides = sides_of(section);
    const Eigen::Vector2d k(mode.m * pi / sides[0].length, mode.n * pi / sides[1].length);
    const double peak = std::sqrt((mode.m * mode.n == 0 ? 2 : 4) / section.area);
    const Eigen::Vector2d parts = peak * (te ? Eigen::Vector2d(-k[1], k[0]) : k).normalized();
    const auto e = [=](Face, const Point& position) {
        const double u = sides[0].phase(mode.m, position);
        const double v = sides[1].phase(mode.n, position);
        return point_of(parts[0] * std::cos(u) * std::sin(v) * sides[0].axis +
                        parts[1] * std::sin(u) * std::cos(v) * sides[1].axis);
    };
    return {.kind = te ? Kind::te : Kind::tm,
            .faces = section.faces,
            .inward = point_of(section.inward),
            .e = e,
            .cutoff = section.medium.speed * k.norm() / (2 * pi),
            .medium_impedance = section.medium.impedance};
}

Complex Port::impedance(double frequency) const {
    if (kind == Kind::tem) return medium_impedance / norm;
    const Complex beta_over_k = std::sqrt(Complex(1 - std::pow(cutoff / frequency, 2)));
    return kind == Kind::te ? medium_impedance / beta_over_k : medium_impedance * beta_over_k;
}

Boundary Port::boundary(double matched_at) const {
    if (kind != Kind::tem && !(matched_at > cutoff)) {
        throw InputError(
            fmt::format("the port's mode does not travel at {:g} Hz: its cut-off is {:g} Hz", matched_at, cutoff));
    }
    return {Boundary::Kind::open, faces, impedance(matched_at).real() * norm};
}

FaceSource Port::source(double matched_at, const Signal& signal, double voltage) const {
    const Vector h_per_e = vector_of(inward) / boundary(matched_at).impedance;
    const auto jump = [mode = e, h_per_e, voltage](Face face, const Point& position, const Point&) {
        const Vector field = voltage * vector_of(mode(face, position));
        return Fields{point_of(field), point_of(h_per_e.cross(field))};
    };
    return {faces, jump, {}, signal.value};
}

}  // namespace fieldkiln::maxwell
