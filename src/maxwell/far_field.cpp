#include <fieldkiln/maxwell/far_field.hpp>

#include <fmt/core.h>

#include <numbers>
#include <set>

#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/parallel.hpp>

#include "face_set.hpp"

namespace fieldkiln::maxwell {
namespace {

using std::numbers::pi;
using Phasor = Eigen::Vector3cd;

Phasor phasor_of(const ComplexPoint& point) { return {point[0], point[1], point[2]}; }
ComplexPoint complex_point(const Phasor& phasor) { return {phasor[0], phasor[1], phasor[2]}; }

// Eigen's own conjugates the result.
Phasor cross(const Vector& a, const Phasor& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Medium medium_at(const Coupling& coupling, const SurfaceSpectrum& spectrum) {
    return medium_of(coupling.model().material(spectrum.samples.at(0).cell));
}

void check_no_mirror(const Coupling& coupling, Index cell, const std::set<Face>& surface) {
    for (Face face{cell, 0}; face.face < 4; ++face.face) {
        const Boundary* const wall = coupling.boundary(face);
        if (wall == nullptr || wall->kind == Boundary::Kind::open || surface.contains(face)) continue;
        throw InputError(
            fmt::format("a far field needs open space outside its surface, but {} has a PEC or PMC wall; "
                        "enclose that, or make it absorbing",
                        coupling.mesh().describe(cell)));
    }
}

// The scattered field of a wave of unit amplitude whose phase is zero at the origin.
SurfaceSpectrum scattered_part(SurfaceSpectrum spectrum, const IncidentWave& incident) {
    const double strength = vector_of(incident.wave.e).norm();
    const auto phase_at = [&](const Point& position) {
        return std::polar(1.0, 2 * pi * spectrum.frequency * incident.delay(position));
    };
    const Complex signal = spectrum.transform_of(incident.wave.signal);
    const Complex scale = 1.0 / (strength * signal * phase_at({}));
    const Fields wave = incident.amplitude();
    for (SurfaceSpectrum::Sample& sample : spectrum.samples) {
        const Complex present = incident.total[sample.cell] ? signal * phase_at(sample.position) : 0;
        for (int i = 0; i < 3; ++i) {
            sample.fields.e[i] = scale * (sample.fields.e[i] - present * wave.e[i]);
            sample.fields.h[i] = scale * (sample.fields.h[i] - present * wave.h[i]);
        }
    }
    return spectrum;
}

}  // namespace

double SurfaceSpectrum::flux() const {
    double sum = 0;
    for (const Sample& sample : samples)
        sum += phasor_of(sample.fields.h).dot(cross(vector_of(sample.area), phasor_of(sample.fields.e))).real();
    return sum / 2;
}

void check_far_field_surface(const Coupling& coupling, const Surface& surface) {
    if (!surface.closed) throw InputError("a far field needs a closed surface");
    std::vector<Face> faces(surface.sides.size());
    std::ranges::transform(surface.sides, faces.begin(), &Surface::Side::face);
    const std::vector<bool> inside = inside_of(coupling.mesh(), faces);
    const std::set<Face> own(faces.begin(), faces.end());
    std::vector<Index> outer = cells_at(faces);
    for (const auto& [face, sign] : surface.sides) {
        if (inside[face.cell] != (sign > 0)) throw InputError("a far field's surface must face outwards");
    }
    for (Index cell = 0; cell < inside.size(); ++cell) {
        if (inside[cell] && coupling.in_layer(cell))
            throw InputError("a far field's surface must not enclose an absorbing layer");
        if (inside[cell]) continue;
        outer.push_back(cell);
        if (!coupling.in_layer(cell)) check_no_mirror(coupling, cell, own);
    }
    uniform_medium(coupling.model(), outer, "the space outside a far field's surface");
}

std::array<Point, 3> spherical_axes(double theta, double phi) {
    return {{{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)},
             {std::cos(theta) * std::cos(phi), std::cos(theta) * std::sin(phi), -std::sin(theta)},
             {-std::sin(phi), std::cos(phi), 0}}};
}

// Near a source much smaller than a wavelength the flux is a small difference of large terms. The far field is free of
// those, but its integral costs too much to take on every surface.
FarField::FarField(const Coupling& coupling, const SurfaceSpectrum& spectrum)
    : wavenumber_(2 * pi * spectrum.frequency / medium_at(coupling, spectrum).speed),
      impedance_(medium_at(coupling, spectrum).impedance),
      flux_(spectrum.flux()) {
    double apparent_power = 0;
    for (const SurfaceSpectrum::Sample& sample : spectrum.samples) {
        const Vector area = vector_of(sample.area);
        const Phasor electric = cross(area, phasor_of(sample.fields.h));
        const Phasor magnetic = -cross(area, phasor_of(sample.fields.e));
        currents_.push_back({sample.position, complex_point(electric), complex_point(magnetic)});
        apparent_power += electric.norm() * magnetic.norm() / (2 * area.norm());
    }
    power_ = flux_ > 0.8 * apparent_power ? flux_ : integrated_intensity();
}

// Currents within a radius R radiate spherical harmonics up to a degree a little above k R.
double FarField::integrated_intensity() const {
    Eigen::AlignedBox3d box;
    for (const Current& current : currents_) box.extend(vector_of(current.position));
    const int degree = 2 * static_cast<int>(wavenumber_ * box.diagonal().norm() / 2 + 5);
    const mesh::Quadrature<2> rings = mesh::line_quadrature(degree);
    const std::size_t round = degree + 1;
    std::vector<Point> directions;
    for (const auto& [down, up] : rings.points) {
        for (std::size_t i = 0; i < round; ++i)
            directions.push_back(
                spherical_axes(std::acos(up - down), 2 * pi * static_cast<double>(i) / (degree + 1))[0]);
    }
    const std::vector<ComplexPoint> fields = amplitudes(directions);
    double sum = 0;
    for (std::size_t i = 0; i < fields.size(); ++i)
        sum += rings.weights[i / round] * phasor_of(fields[i]).squaredNorm();
    return 4 * pi * sum / (degree + 1) / (2 * impedance_);
}

// The currents radiate as they would in the bare medium.
ComplexPoint FarField::amplitude(const Point& direction) const {
    const Vector r = unit_vector(direction, "a far field's direction");
    Phasor electric = Phasor::Zero();
    Phasor magnetic = Phasor::Zero();
    for (const Current& current : currents_) {
        const Complex phase = std::polar(1.0, -wavenumber_ * r.dot(vector_of(current.position)));
        electric += phase * phasor_of(current.electric);
        magnetic += phase * phasor_of(current.magnetic);
    }
    return complex_point(Complex(0, -wavenumber_ / (4 * pi)) * cross(r, impedance_ * cross(r, electric) + magnetic));
}

std::vector<ComplexPoint> FarField::amplitudes(std::span<const Point> directions) const {
    std::vector<ComplexPoint> fields(directions.size());
    runtime::parallel_for(directions.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) fields[i] = amplitude(directions[i]);
    });
    return fields;
}

double FarField::mean_square() const noexcept { return 2 * impedance_ * power_ / (4 * pi); }

double FarField::intensity(const Point& direction) const {
    return phasor_of(amplitude(direction)).squaredNorm() / (2 * impedance_);
}

double FarField::directivity(const Point& direction) const {
    return phasor_of(amplitude(direction)).squaredNorm() / mean_square();
}

Scattering::Scattering(const Coupling& coupling, SurfaceSpectrum spectrum, const IncidentWave& incident)
    : direction_(incident.wave.direction),
      polarisation_(point_of(vector_of(incident.wave.e).normalized())),
      wavenumber_(2 * pi * spectrum.frequency / incident.speed),
      impedance_(incident.impedance),
      scattered_(coupling, scattered_part(std::move(spectrum), incident)) {}

CrossSections Scattering::cross_sections() const {
    const double scattering = 2 * impedance_ * scattered_.power();
    // The optical theorem gives what the wave loses. That and the flux share the near field's errors.
    const Vector forward = phasor_of(scattered_.amplitude(direction_)).imag();
    const double taken = 4 * pi / wavenumber_ * forward.dot(vector_of(polarisation_));
    const double leaving = 2 * impedance_ * scattered_.flux();
    const double absorption = taken - leaving;
    return {scattering, absorption, scattering + absorption, radar(point_of(-vector_of(direction_))),
            std::max(std::abs(leaving - scattering), -absorption)};
}

double Scattering::radar(const Point& direction) const { return 8 * pi * impedance_ * scattered_.intensity(direction); }

}  // namespace fieldkiln::maxwell
