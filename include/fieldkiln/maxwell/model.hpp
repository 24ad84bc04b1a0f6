// An electromagnetic problem, in SI units.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <fieldkiln/mesh/tetrahedra.hpp>

namespace fieldkiln::maxwell {

inline constexpr double c0 = 299792458;
inline constexpr double mu0 = 1.25663706212e-6;
inline constexpr double eps0 = 1 / (mu0 * c0 * c0);
inline constexpr double z0 = mu0 * c0;

inline constexpr int max_order = 6;

using mesh::Face;
using mesh::Index;
using mesh::Point;

/// E in V/m and H in A/m.
struct Fields {
    Point e{};
    Point h{};
};

/// Adds strength / (resonance^2 - w^2 - i damping w) to the relative permittivity, and `conductivity` to sigma. Rates
/// are in rad/s.
struct Pole {
    double strength = 0;
    double resonance = 0;
    double damping = 0;
    double conductivity = 0;

    bool operator==(const Pole&) const = default;

    [[nodiscard]] static Pole drude(double plasma, double damping) { return {plasma * plasma, 0, damping}; }
    [[nodiscard]] static Pole lorentz(double delta_eps, double resonance, double damping) {
        return {delta_eps * resonance * resonance, resonance, damping};
    }
    [[nodiscard]] static Pole debye(double delta_eps, double tau) {
        return {-delta_eps / (tau * tau), 0, 1 / tau, eps0 * delta_eps / tau};
    }
};

struct Material {
    double eps_r = 1;  ///< with poles, at infinite frequency
    double mu_r = 1;
    double sigma = 0;
    std::vector<Pole> poles;
};

/// A face between two cells is cut, and has the boundary on both sides. Outer faces in no boundary are PEC.
struct Boundary {
    enum class Kind { pec, pmc, open };
    Kind kind = Kind::pec;
    std::vector<Face> faces;
    double impedance = 0;  ///< of what lies beyond an open face, in ohm; 0 for that of the cell, which absorbs
};

/// A perfectly matched layer: its cells stretch axis i by 1 + rates_i / (shift - i w).
struct Layer {
    std::vector<Index> cells;
    std::function<Point(const Point& position)> rates;  ///< in 1/s
    double shift = 0;                                   ///< in 1/s
};

/// A function of time in seconds. The solver asks for negative times too, and from one thread.
using Waveform = std::function<double(double)>;

/// Adds jump(position, outward normal) waveform(t - delay(position)) to the fields that a cell sees beyond its face.
/// It acts on the listed sides only.
struct FaceSource {
    std::vector<Face> faces;
    std::function<Fields(Face face, const Point& position, const Point& normal)> jump;
    std::function<double(const Point& position)> delay;  ///< may be empty
    Waveform waveform;
};

/// A dipole of `moment` times the waveform, in C m. It starts from its value just before t = 0.
struct PointSource {
    mesh::Location location;
    Point moment{};
    Waveform waveform;
};

struct Sources {
    std::vector<FaceSource> faces;
    std::vector<PointSource> points;
};

enum class Integrator { low_storage_rk, rk4, heun, leapfrog };

struct Model {
    std::shared_ptr<const mesh::Tetrahedra> mesh;
    int order = 3;
    double upwind = 1;  ///< from 0, the centred flux, to 1
    Integrator integrator = Integrator::low_storage_rk;
    std::vector<Material> materials = std::vector<Material>(1);
    std::vector<Index> material_of;  ///< for each cell; if empty, the first
    std::vector<Boundary> boundaries;
    std::vector<Layer> layers;

    [[nodiscard]] const Material& material(Index cell) const {
        return materials[material_of.empty() ? 0 : material_of[cell]];
    }
};

}  // namespace fieldkiln::maxwell
