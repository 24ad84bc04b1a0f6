#include "schema.hpp"

#include <fieldkiln/driver/mesh_keys.hpp>

namespace fieldkiln::maxwell {
namespace {

using io::Bound;
using io::Type;
constexpr expr::Variables position = expr::position_variables;

io::Key band(const std::string& table, const std::string& doc) {
    return {.path = table + ".band", .shape = {2}, .bound = Bound::positive, .unit = "Hz", .doc = doc};
}

io::Schema waveform_keys(const std::string& table, bool required, const std::string& doc) {
    const std::string path = table + ".waveform";
    return {
        {.path = path, .type = Type::table, .required = required, .doc = doc},
        {.path = path + ".kind",
         .type = Type::choice,
         .choices = {"pulse", "sine", "gaussian", "table", "expression"},
         .required = true,
         .doc = "A `pulse` is a sine under a Gaussian. A `gaussian` is exp(-((t - delay)/width)^2)."},
        band(path, "Of a pulse: where its spectrum is above a tenth of the peak."),
        {.path = path + ".frequency",
         .bound = Bound::positive,
         .unit = "Hz",
         .doc = "Of a sine, or of a sine that multiplies a Gaussian."},
        {.path = path + ".ramp",
         .bound = Bound::not_negative,
         .unit = "s",
         .doc = "The time in which a sine is switched on. The default is three periods."},
        {.path = path + ".width", .bound = Bound::positive, .unit = "s", .doc = "Of a Gaussian."},
        {.path = path + ".delay",
         .bound = Bound::not_negative,
         .unit = "s",
         .doc = "The time of its peak. The default is four widths."},
        {.path = path + ".points",
         .shape = {io::any_length, 2},
         .doc = "Of a table: pairs of a time in seconds and a value. It is linear between them and zero outside."},
        {.path = path + ".value", .varies = expr::only(expr::Variable::t), .doc = "Of an expression."},
    };
}

io::Schema source_keys() {
    return {
        {.path = "source", .type = Type::tables, .doc = "Each is its amplitude times a waveform."},
        {.path = "source.kind",
         .type = Type::choice,
         .choices = {"dipole", "plane_wave", "surface_current"},
         .required = true,
         .doc = "A plane wave enters through outer faces, which then absorb too, or across inner faces that part the "
                "total from the scattered field."},
        groups_key("source", false, "The surfaces of a plane wave or a current."),
        {.path = "source.position", .shape = {3}, .unit = "the mesh's unit", .doc = "Of a dipole."},
        {.path = "source.direction",
         .shape = {3},
         .doc = "Of a dipole's moment, or in which a plane wave travels. Any length will do."},
        {.path = "source.moment",
         .unit = "C m",
         .doc = "Of a dipole. The default is a power of ten that gives about 1 V/m at a distance of the mesh's size."},
        {.path = "source.E", .shape = {3}, .unit = "V/m", .doc = "Of a plane wave, at right angles to its direction."},
        {.path = "source.total",
         .type = Type::groups,
         .doc = "The volumes that hold a plane wave's total field. By default they lie inside a closed surface, or on "
                "the side of an open one that the wave travels into."},
        {.path = "source.K",
         .shape = {3},
         .varies = position,
         .unit = "A/m",
         .doc = "A surface current. Its part along the faces counts, and they must not be PEC."},
    };
}

io::Schema port_keys() {
    return {
        {.path = "port",
         .type = Type::tables,
         .doc = "Flat outer faces through which one mode of a guide enters and leaves. Ports count from 1, and add "
                "portN.V and portN.I to table.csv."},
        groups_key("port", true, "Its surfaces."),
        {.path = "port.mode",
         .type = Type::choice,
         .choices = {"TEM", "TE10", "TE01", "TE11", "TE20", "TE02", "TE21", "TE12", "TE30", "TM11", "TM21", "TM12"},
         .fallback = "\"TE10\"",
         .doc = "TEM needs two conductors. The others need a rectangle; their first digit counts half waves along its "
                "longer side."},
        {.path = "port.frequency",
         .bound = Bound::positive,
         .unit = "Hz",
         .doc = "Where it absorbs its mode fully. The default is the middle of the first waveform's band."},
        {.path = "port.voltage", .unit = "V", .doc = "Of the wave that its `waveform` sends in. The default is 1."},
    };
}

io::Schema initial_keys() {
    return {
        {.path = "initial", .type = Type::table, .doc = "The fields at t = 0. Without it they are zero."},
        {.path = "initial.E",
         .shape = {3},
         .varies = position,
         .unit = "V/m",
         .fallback = "[0, 0, 0]",
         .doc = "The electric field."},
        {.path = "initial.H",
         .shape = {3},
         .varies = position,
         .unit = "A/m",
         .fallback = "[0, 0, 0]",
         .doc = "The magnetic field."},
    };
}

io::Schema monitor_keys() {
    return {
        {.path = "probe", .type = Type::tables, .doc = "Adds NAME.Ex to NAME.Hz to table.csv."},
        {.path = "probe.name", .type = Type::name, .required = true, .doc = "Its name."},
        {.path = "probe.position",
         .shape = {3},
         .unit = "the mesh's unit",
         .required = true,
         .doc = "A point in the mesh."},
        {.path = "power",
         .type = Type::tables,
         .doc = "Adds NAME.power to table.csv: the flux of E x H through a surface, in W."},
        {.path = "power.name", .type = Type::name, .required = true, .doc = "Its name."},
        groups_key("power", true, "The surface."),
        {.path = "power.direction",
         .shape = {3},
         .doc = "The way that counts as positive. By default it is out of a closed surface, or out of the mesh."},
        {.path = "resonances", .type = Type::table, .doc = "Fits damped oscillations to all six fields at a probe."},
        {.path = "resonances.probe", .type = Type::name, .doc = "The default is the first."},
        band("resonances", "Where to look. The default is the first waveform's band."),
        {.path = "resonances.from",
         .bound = Bound::not_negative,
         .unit = "s",
         .doc = "The start of the fit. The default is when all waveforms have died down."},
        {.path = "output.slice",
         .type = Type::table,
         .doc = "The plane of the report's pictures, such as `{ z = 0.5 }`. The default is the middle of the mesh's "
                "shortest side."},
        {.path = "output.slice.x",
         .unit = "the mesh's unit",
         .required = true,
         .alternatives = {"y", "z"},
         .doc = "Its place along x."},
        {.path = "output.slice.y", .unit = "the mesh's unit", .alternatives = {"x", "z"}, .doc = "Or along y."},
        {.path = "output.slice.z", .unit = "the mesh's unit", .alternatives = {"x", "y"}, .doc = "Or along z."},
    };
}

/// A section that works at several frequencies.
io::Schema sweep_keys(const std::string& table, int points, const std::string& doc) {
    io::Key range =
        band(table, "The first and the last of evenly spaced frequencies. The default is the first waveform's band.");
    if (table == "s_parameters") range.doc = "The first and the last of evenly spaced frequencies.";
    range.alternatives = {"frequencies"};
    return {
        {.path = table, .type = Type::table, .doc = doc},
        range,
        {.path = table + ".points",
         .type = Type::integer,
         .bound = Bound::positive,
         .fallback = std::to_string(points),
         .alternatives = {"frequencies"},
         .doc = "How many there are."},
        {.path = table + ".frequencies",
         .shape = {io::any_length},
         .bound = Bound::positive,
         .unit = "Hz",
         .alternatives = {"band", "points"},
         .doc = "In place of those two."},
    };
}

io::Schema sweep_extras() {
    return {
        {.path = "s_parameters.driven",
         .type = Type::integer,
         .shape = {io::any_length},
         .bound = Bound::positive,
         .doc = "The ports to drive, counted from 1. The default is all, which is the most accurate."},
        groups_key("far_field", true,
                   "A closed surface round all sources and scatterers, in a uniform lossless medium."),
        {.path = "far_field.theta",
         .shape = {io::any_length},
         .unit = "degrees",
         .doc = "Angles from the z axis. The default is every 5 from 0 to 180."},
        {.path = "far_field.phi",
         .shape = {io::any_length},
         .unit = "degrees",
         .fallback = "[0, 90, 180, 270]",
         .doc = "Angles round it, from the x axis."},
    };
}

}  // namespace

io::Key groups_key(const std::string& table, bool required, const std::string& doc) {
    return {.path = table + ".groups", .type = Type::groups, .required = required, .doc = doc};
}

io::Schema schema() {
    io::Schema keys;
    for (const io::Schema& part :
         {general_keys(), driver::mesh_keys(), material_keys(), boundary_keys(), source_keys(),
          waveform_keys("source", true, "Its shape in time."), port_keys(),
          waveform_keys("port", false, "Drives the port, in a case without [s_parameters]."), initial_keys(),
          monitor_keys(),
          sweep_keys("fourier", 101,
                     "Writes spectra.csv: the transforms of all probes, ports and power surfaces, divided by that of "
                     "the first waveform."),
          sweep_keys("s_parameters", 101,
                     "Drives each port with a pulse, in fields of its own, and writes a Touchstone file. The case has "
                     "no other source."),
          sweep_keys("far_field", 11, "Writes far_field.csv, and with a plane wave cross_sections.csv."),
          sweep_extras()})
        keys.insert(keys.end(), part.begin(), part.end());
    return keys;
}

}  // namespace fieldkiln::maxwell
