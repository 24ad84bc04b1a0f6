// What is simulated, as plain data in SI units.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

namespace fieldkiln::llg {

inline constexpr double mu0 = 4e-7 * std::numbers::pi;
inline constexpr double boltzmann = 1.380649e-23;
inline constexpr double hbar = 1.054571817e-34;
inline constexpr double elementary_charge = 1.602176634e-19;
inline constexpr double bohr_magneton = 9.2740100783e-24;
inline constexpr std::array<std::string_view, 3> axis_names = {"x", "y", "z"};

using Vector = std::array<double, 3>;
inline constexpr std::array<Vector, 3> coordinate_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

[[nodiscard]] inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
[[nodiscard]] inline double length(const Vector& v) { return std::sqrt(dot(v, v)); }
[[nodiscard]] inline Vector scaled(const Vector& v, double s) { return {s * v[0], s * v[1], s * v[2]}; }
[[nodiscard]] inline Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

struct Grid {
    std::array<std::size_t, 3> cells{1, 1, 1};
    Vector cell_size{1e-9, 1e-9, 1e-9};
    std::array<bool, 3> periodic{};
    /// LLG3D's grid: values sit on nodes, an open face mirrors the first inner node, and the first and last node of
    /// every axis, periodic or not, weigh a half in means. Each axis has at least two nodes.
    bool node_centred = false;

    [[nodiscard]] std::size_t count() const { return cells[0] * cells[1] * cells[2]; }
    [[nodiscard]] double cell_volume() const { return cell_size[0] * cell_size[1] * cell_size[2]; }
    /// The sum of the weights along one axis, and over the grid.
    [[nodiscard]] double weight(std::size_t axis) const {
        return static_cast<double>(cells[axis] - (node_centred ? 1 : 0));
    }
    [[nodiscard]] double weight() const { return weight(0) * weight(1) * weight(2); }
    [[nodiscard]] double position(std::size_t axis, std::size_t index) const {
        return (static_cast<double>(index) + (node_centred ? 0 : 0.5)) * cell_size[axis];
    }
    /// Of a cell counted [z][y][x].
    [[nodiscard]] Vector centre(std::size_t cell) const {
        return {position(0, cell % cells[0]), position(1, cell / cells[0] % cells[1]),
                position(2, cell / cells[0] / cells[1])};
    }
};

struct Material {
    double saturation = 0;  ///< Ms, A/m
    double stiffness = 0;   ///< A, J/m
    double alpha = 0;
    double uniaxial = 0;  ///< K in K (1 - (m.u)^2), J/m^3
    Vector easy_axis{1, 0, 0};
    double cubic = 0;                                    ///< K in K (a1^2 a2^2 + a2^2 a3^2 + a3^2 a1^2), J/m^3
    double cubic2 = 0;                                   ///< K2 in K2 a1^2 a2^2 a3^2
    std::array<Vector, 3> cubic_axes = coordinate_axes;  ///< orthonormal
    double lattice_constant = 0;                         ///< m; 0 if unknown

    [[nodiscard]] bool has_cubic() const { return cubic != 0 || cubic2 != 0; }
    /// 2 / (mu0 Ms), which turns an energy constant into a field.
    [[nodiscard]] double field_per_energy() const { return 2 / (mu0 * saturation); }
    /// sqrt(A / |K|), the width parameter of a Bloch wall.
    [[nodiscard]] double wall_width() const {
        return std::sqrt(stiffness / std::abs(uniaxial != 0 ? uniaxial : cubic));
    }
};

/// "cobalt", "iron" or "nickel", with LLG3D's constants. Throws InputError for another name.
[[nodiscard]] Material preset(std::string_view name);

/// One material that fills the grid, in a batch of systems that differ only in temperature and in their noise.
struct Model {
    Grid grid;
    Material material;
    double gamma0 = mu0 * 1.7595e11;      ///< mu0 gamma, m/(A s)
    std::vector<double> temperatures{0};  ///< of each system's noise, K
    std::uint64_t seed = 0;
    /// Scales the noise so that thermal averages lose their error of first order in the time step.
    bool correct_step_bias = true;

    [[nodiscard]] std::size_t systems() const { return temperatures.size(); }
    [[nodiscard]] double hottest() const;
    /// Whether exchange acts along an axis.
    [[nodiscard]] bool coupled(std::size_t axis) const { return material.stiffness != 0 && grid.cells[axis] > 1; }
    /// gamma0 / (1 + alpha^2): the rate of precession in unit field.
    [[nodiscard]] double precession_rate() const { return gamma0 / (1 + material.alpha * material.alpha); }
    /// D / T, where a free spin's direction decays as exp(-2 D t).
    [[nodiscard]] double diffusion_per_kelvin() const {
        return precession_rate() * material.alpha * boltzmann / (mu0 * material.saturation * grid.cell_volume());
    }
    /// To first order, Heun's scheme samples the temperature T (1 - kappa D dt); docs/llg.md derives kappa. This is
    /// kappa, or 0 without `correct_step_bias`.
    [[nodiscard]] double bias_correction() const;
};

/// Throws InputError if the model is unphysical or beyond the limits of size.
void validate(const Model& model);

}  // namespace fieldkiln::llg
