#include <fieldkiln/llg/magnet.hpp>

#include <algorithm>

namespace fieldkiln::llg {

using namespace param;

std::span<const ParameterName> parameter_names() {
    static constexpr auto names = std::to_array<ParameterName>({
        {saturation, 1, "SATURATION", "Ms"},
        {stiffness, 1, "STIFFNESS", "A"},
        {alpha, 1, "ALPHA", "alpha"},
        {uniaxial, 1, "UNIAXIAL", "uniaxial.K"},
        {easy_direction, 3, "EASY_DIRECTION", "uniaxial.axis"},
        {cubic, 1, "CUBIC", "cubic.K"},
        {cubic2, 1, "CUBIC2", "cubic.K2"},
        {crystal_axes, 9, "CRYSTAL_AXES", "cubic.axes"},
        {dmi_interface, 1, "DMI_INTERFACE", "dmi_interface"},
        {dmi_bulk, 1, "DMI_BULK", "dmi_bulk"},
        {lattice_constant, 1, "LATTICE_CONSTANT", "lattice_constant"},
        {field, 3, "FIELD", "field.H"},
        {temperature_scale, 1, "TEMPERATURE_SCALE", "thermal.scale"},
        {zhang_li_current, 3, "ZHANG_LI_CURRENT", "zhang_li.J"},
        {slonczewski_current, 1, "SLONCZEWSKI_CURRENT", "slonczewski.J"},
        {spin_orbit_current, 1, "SPIN_ORBIT_CURRENT", "spin_orbit.J"},
        {zhang_li_polarisation, 1, "ZHANG_LI_POLARISATION", "zhang_li.P"},
        {zhang_li_beta, 1, "ZHANG_LI_BETA", "zhang_li.beta"},
        {slonczewski_direction, 3, "SLONCZEWSKI_DIRECTION", "slonczewski.p"},
        {slonczewski_polarisation, 1, "SLONCZEWSKI_POLARISATION", "slonczewski.P"},
        {slonczewski_lambda, 1, "SLONCZEWSKI_LAMBDA", "slonczewski.Lambda"},
        {slonczewski_field_like, 1, "SLONCZEWSKI_FIELD_LIKE", "slonczewski.field_like"},
        {slonczewski_thickness, 1, "SLONCZEWSKI_THICKNESS", "slonczewski.thickness"},
        {spin_orbit_direction, 3, "SPIN_ORBIT_DIRECTION", "spin_orbit.p"},
        {spin_orbit_damping_like, 1, "SPIN_ORBIT_DAMPING_LIKE", "spin_orbit.damping_like"},
        {spin_orbit_field_like, 1, "SPIN_ORBIT_FIELD_LIKE", "spin_orbit.field_like"},
        {spin_orbit_thickness, 1, "SPIN_ORBIT_THICKNESS", "spin_orbit.thickness"},
        {noise, 1, "NOISE", nullptr},
        {noise_bias, 1, "NOISE_BIAS", nullptr},
    });
    return names;
}

Parameters::Parameters() : Parameters(Material{}) {}

Parameters::Parameters(const Material& material) {
    set(saturation, material.saturation).set(stiffness, material.stiffness).set(alpha, material.alpha);
    set(uniaxial, material.uniaxial).set(easy_direction, material.easy_axis);
    set(cubic, material.cubic).set(cubic2, material.cubic2).set(lattice_constant, material.lattice_constant);
    set(crystal_axes, material.cubic_axes[0]).set(crystal_axes + 3, material.cubic_axes[1]);
    set(temperature_scale, 1).set(zhang_li_polarisation, 1).set(slonczewski_lambda, 1);
    set(slonczewski_direction, coordinate_axes[2]).set(spin_orbit_direction, coordinate_axes[1]);
}

Parameters& Parameters::set(Parameter first, const expr::Value& value) {
    std::ranges::copy(value.entries, values_.begin() + first);
    return *this;
}

}  // namespace fieldkiln::llg
