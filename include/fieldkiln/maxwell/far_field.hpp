// What a closed surface round all sources and scatterers radiates into the uniform medium outside it.
#pragma once

#include <fieldkiln/maxwell/excitation.hpp>
#include <fieldkiln/maxwell/spectra.hpp>

namespace fieldkiln::maxwell {

/// Throws InputError unless the surface is closed and faces outwards, into one lossless medium with no bare walls.
void check_far_field_surface(const Coupling& coupling, const Surface& surface);

/// The unit vector at `theta` from the z axis and `phi` from the x axis, and those along growing theta and phi. Angles
/// are in radians.
[[nodiscard]] std::array<Point, 3> spherical_axes(double theta, double phi);

/// Directions may have any length.
class FarField {
public:
    /// The surface has passed `check_far_field_surface`.
    FarField(const Coupling& coupling, const SurfaceSpectrum& spectrum);

    /// The limit of r exp(-i k r) E, with r counted from the origin.
    [[nodiscard]] ComplexPoint amplitude(const Point& direction) const;
    /// The same for many directions, on all cores.
    [[nodiscard]] std::vector<ComplexPoint> amplitudes(std::span<const Point> directions) const;
    /// Power per steradian, in the units of SurfaceSpectrum::flux.
    [[nodiscard]] double intensity(const Point& direction) const;
    [[nodiscard]] double power() const noexcept { return power_; }
    /// Through the surface. Unlike `power`, it holds what the mesh and its boundaries take from the near field.
    [[nodiscard]] double flux() const noexcept { return flux_; }
    /// The square of the amplitude, averaged over all directions.
    [[nodiscard]] double mean_square() const noexcept;
    [[nodiscard]] double directivity(const Point& direction) const;

private:
    /// A sample's equivalent currents n x H and -n x E, times its area.
    struct Current {
        Point position;
        ComplexPoint electric;
        ComplexPoint magnetic;
    };

    [[nodiscard]] double integrated_intensity() const;

    std::vector<Current> currents_;
    double wavenumber_;
    double impedance_;
    double flux_;
    double power_ = 0;
};

/// In square metres.
struct CrossSections {
    double scattering = 0;
    double absorption = 0;
    double extinction = 0;
    double back = 0;         ///< the radar cross-section towards the source
    double uncertainty = 0;  ///< a rough bound on the error of absorption and extinction, from the near field
};

/// What becomes of a plane wave, from a surface in its total or its scattered field.
class Scattering {
public:
    Scattering(const Coupling& coupling, SurfaceSpectrum spectrum, const IncidentWave& incident);

    [[nodiscard]] CrossSections cross_sections() const;
    /// The bistatic radar cross-section, in square metres.
    [[nodiscard]] double radar(const Point& direction) const;
    /// The scattered field alone, for an incident wave of 1 V/m whose phase is zero at the origin.
    [[nodiscard]] const FarField& far_field() const noexcept { return scattered_; }

private:
    Point direction_;
    Point polarisation_;
    double wavenumber_;
    double impedance_;
    FarField scattered_;
};

}  // namespace fieldkiln::maxwell
