// Fourier transforms of a run: integrals of f(t) exp(i w t) dt, so that the time factor is exp(-i w t). Divided by the
// transform of the source's signal, they are the amplitudes that a sine of that frequency would give.
#pragma once

#include <fieldkiln/maxwell/signal.hpp>
#include <fieldkiln/maxwell/surface.hpp>

namespace fieldkiln::maxwell {

using ComplexPoint = std::array<Complex, 3>;

struct ComplexFields {
    ComplexPoint e{};
    ComplexPoint h{};
};

/// The current flows into the mesh.
template <class Value>
struct PortState {
    Value voltage{};
    Value current{};
};

struct Spectra {
    std::vector<double> frequencies;
    std::vector<std::vector<ComplexFields>> probes;      ///< [probe][frequency]
    std::vector<std::vector<PortState<Complex>>> ports;  ///< [port][frequency]
};

/// The tangential fields on a surface at one frequency.
struct SurfaceSpectrum {
    /// A point of a quadrature rule.
    struct Sample {
        Index cell = 0;
        Point position{};
        Point area{};  ///< along the surface's normal
        ComplexFields fields;
    };
    double frequency = 0;
    double duration = 0;  ///< of the run so far
    double step = 0;      ///< its mean
    std::vector<Sample> samples;

    /// The integral of Re(E x conj H) / 2. Divided by |transform_of(signal)|^2, it is a sine's mean power in W.
    [[nodiscard]] double flux() const;
    [[nodiscard]] Complex transform_of(const Signal& signal) const {
        return signal.transform(frequency, duration, step);
    }
};

}  // namespace fieldkiln::maxwell
