// A magnet of any shape and make-up, with what drives it, as expressions in SI units.
#pragma once

#include <fieldkiln/expr/value.hpp>
#include <fieldkiln/llg/model.hpp>
#include <span>

namespace fieldkiln::llg {

namespace param {

/// A vector takes consecutive numbers, from its name's on. docs/llg.md defines each.
enum Parameter : std::size_t {
    // Of a material; they may vary with position.
    saturation,  ///< 0 leaves a cell empty
    stiffness,
    alpha,
    uniaxial,
    easy_direction,
    cubic = easy_direction + 3,
    cubic2,
    crystal_axes,  ///< two vectors; the third is worked out
    dmi_interface = crystal_axes + 9,
    dmi_bulk,
    lattice_constant,
    // Of the whole magnet; these may vary with position and time.
    field,
    temperature_scale = field + 3,
    zhang_li_current,
    slonczewski_current = zhang_li_current + 3,
    spin_orbit_current,
    // Of the whole magnet; they may vary with position.
    zhang_li_polarisation,
    zhang_li_beta,
    slonczewski_direction,
    slonczewski_polarisation = slonczewski_direction + 3,
    slonczewski_lambda,
    slonczewski_field_like,
    slonczewski_thickness,  ///< 0 stands for that of the layers that hold any magnet
    spin_orbit_direction,
    spin_orbit_damping_like = spin_orbit_direction + 3,
    spin_orbit_field_like,
    spin_orbit_thickness,
    // Worked out by Cells.
    noise,       ///< the deviation of the thermal field at 1 K, for a step of 1 s
    noise_bias,  ///< the relative gain of its variance, per kelvin and second of step
    parameter_count
};

[[nodiscard]] constexpr Parameter operator+(Parameter first, std::integral auto component) {
    return static_cast<Parameter>(static_cast<std::size_t>(first) + static_cast<std::size_t>(component));
}

}  // namespace param

using param::Parameter;
using param::parameter_count;

/// A scalar or vector parameter, as kernels and cases know it.
struct ParameterName {
    Parameter first;
    std::size_t width;
    const char* define;
    const char* key;  ///< for a material's, the part after "material.N."; null if no case gives it
};
[[nodiscard]] std::span<const ParameterName> parameter_names();

/// An expression for each parameter. They start as 0, or as the value that has no effect.
class Parameters {
public:
    Parameters();
    explicit Parameters(const Material& material);

    [[nodiscard]] const expr::Scalar& operator[](Parameter parameter) const { return values_[parameter]; }
    Parameters& set(Parameter first, const expr::Value& value);
    Parameters& set(Parameter first, const Vector& value) { return set(first, {{3}, {value[0], value[1], value[2]}}); }
    Parameters& set(Parameter parameter, double value) { return set(parameter, expr::Scalar(value)); }

private:
    std::array<expr::Scalar, parameter_count> values_;
};

struct Region {
    Parameters material;
    expr::Scalar where = 1;  ///< it holds the cells at whose centres this is not 0
};

struct Magnet {
    Grid grid;
    std::vector<Region> regions;  ///< a later one wins, and a cell in none is empty
    Parameters drives;            ///< those that are not a material's
    bool demag = true;
    double gamma0 = Model{}.gamma0;
    std::vector<double> temperatures{0};  ///< of each system, K
    bool rescale_to_lattice = false;
    std::uint64_t seed = 0;
    bool correct_step_bias = true;
    expr::Scalar mask = 1;  ///< where this is 0, a cell is empty whatever the regions say
};

}  // namespace fieldkiln::llg
