#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/driver/mesh_keys.hpp>
#include <fieldkiln/maxwell/far_field.hpp>
#include <fieldkiln/runtime/text.hpp>
#include <ranges>
#include <set>

#include "face_set.hpp"
#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr double max_pattern_rows = 1e7;

void add_name(const Entry& entry, std::vector<std::string>& names) {
    const std::string name = entry.choice("name");
    if (std::ranges::find(names, name) != names.end()) entry.fail("name", fmt::format("'{}' is taken", name));
    names.push_back(name);
}

mesh::Location read_location(const Entry& probe, const mesh::Tetrahedra& mesh) {
    if (const auto location = mesh.locate(probe.position("position"))) return *location;
    auto corners = mesh.bounds();
    for (Point& corner : corners) {
        for (double& coordinate : corner) coordinate /= driver::mesh_unit(probe.input());
    }
    probe.fail("position", fmt::format("lies outside the mesh, which reaches from ({:.6g}) to ({:.6g}) in its unit; "
                                       "cells only approximate a curved wall, so keep a little inside one",
                                       fmt::join(corners[0], ", "), fmt::join(corners[1], ", ")));
}

Surface read_surface(const Entry& entry, const Problem& problem) {
    const std::vector<Face> faces = entry.faces(problem.mesh());
    const auto direction = entry.has("direction") ? std::optional(entry.vector("direction")) : std::nullopt;
    const std::vector<bool> total = problem.plane_waves.empty() ? std::vector<bool>{} : problem.plane_waves[0].total;
    return entry.blame("groups", [&] { return oriented_surface(*problem.coupling, faces, direction, total); });
}

Problem::Resonances read_resonances(const Entry& section, const Problem& problem) {
    const std::vector<std::string>& names = problem.probe_names;
    if (names.empty()) section.fail("", "needs a [[probe]]");
    section.input().set_default(section.key("probe"), '"' + names[0] + '"');
    const std::string name = section.choice("probe");
    const auto probe = std::ranges::find(names, name);
    if (probe == names.end())
        section.fail("probe", fmt::format("there is no probe '{}'{}", name, runtime::did_you_mean(name, names)));
    const double quiet = problem.quiet_time();
    if (std::isinf(quiet) && !section.has("from"))
        section.fail("from",
                     "missing; expected the time when the waveforms have died down, which is not known for a sine or "
                     "an expression");
    return {static_cast<std::size_t>(probe - names.begin()), read_band(section, problem.signals),
            section.has("from") ? section.number("from") : section.number("from", quiet)};
}

void read_fourier(const Entry& section, Problem& problem) {
    Watch& watch = problem.watch;
    if (watch.probes.empty() && watch.fluxes.empty() && watch.ports.empty())
        section.fail("", "needs a [[probe]], a [[power]] or a [[port]]");
    watch.frequencies = read_frequencies(section, problem.signals);
    problem.fourier_points = watch.frequencies.size();
    for (const Surface& surface : watch.fluxes) watch.transforms.push_back({surface, watch.frequencies});
}

/// A surface tells the far field only of what it encloses, and only if it reads resolved fields.
void check_enclosed(const Entry& section, const Problem& problem, std::span<const Face> faces) {
    const mesh::Tetrahedra& mesh = problem.mesh();
    const std::vector<bool> inside = inside_of(mesh, faces);
    std::set<Point> corners;
    for (const Face face : faces) corners.insert_range(corners_of(mesh, face));
    const auto on_surface = [&](const Point& vertex) { return corners.contains(vertex); };
    const auto enclosed = [&](Face face) {
        return inside[face.cell] || std::ranges::all_of(corners_of(mesh, face), on_surface);
    };
    for (const PointSource& dipole : problem.runs[0].points) {
        const Index cell = dipole.location.cell;
        if (!inside[cell]) section.fail("groups", "the surface must enclose every dipole");
        if (std::ranges::any_of(mesh.vertices(cell), on_surface)) {
            section.fail("groups", fmt::format("the surface touches {}, which holds a dipole and its singular field; "
                                               "move the surface out, or refine the mesh",
                                               mesh.describe(cell)));
        }
    }
    if (problem.plane_waves.empty()) {
        if (!std::ranges::all_of(problem.runs[0].faces | std::views::transform(&FaceSource::faces) | std::views::join,
                                 enclosed))
            section.fail("groups", "the surface must enclose every current and driven port");
        return;
    }
    const IncidentWave& wave = problem.plane_waves[0];
    const std::set<Face> lit(std::from_range, wave.source.faces);
    const std::set<Face> listed(std::from_range, faces);
    const auto scatters = [&](Face face) {
        return wave.total[face.cell] && !lit.contains(face) && (!inside[face.cell] || listed.contains(face));
    };
    for (const Boundary& wall : problem.coupling->model().boundaries) {
        if (wall.kind != Boundary::Kind::open || std::ranges::none_of(wall.faces, scatters)) continue;
        section.fail("",
                     "an open boundary without the plane wave would scatter it too; give the wave all open faces, or a "
                     "closed inner surface");
    }
}

void read_pattern(const Entry& section, Problem& problem) {
    if (!problem.plane_waves.empty() && (problem.signals.size() > 1 || problem.initial))
        section.fail("",
                     "a cross-section needs the plane wave to be the only source, and the fields to start from zero");
    const std::vector<Face> faces = section.faces(problem.mesh());
    if (!is_closed(problem.mesh(), faces)) section.fail("groups", "the surface must be closed");
    const Surface surface = read_surface(section, problem);
    section.blame("groups", [&] { check_far_field_surface(*problem.coupling, surface); });
    check_enclosed(section, problem, faces);
    const std::vector<double> frequencies = read_frequencies(section, problem.signals);
    Problem::Pattern pattern{.phi = section.numbers("phi")};
    for (int theta = 0; theta <= 180; theta += 5) pattern.theta.push_back(theta);
    if (section.has("theta")) pattern.theta = section.numbers("theta");
    if (static_cast<double>(frequencies.size() * pattern.theta.size() * pattern.phi.size()) > max_pattern_rows)
        section.fail("", fmt::format("the frequencies times the directions may be at most {:.0e}", max_pattern_rows));
    problem.watch.transforms.push_back({surface, frequencies});
    problem.pattern = pattern;
}

Plane read_slice(const Entry& slice, const mesh::Tetrahedra& mesh) {
    const auto [low, high] = mesh.bounds();
    std::size_t shortest = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (high[axis] - low[axis] < 0.99 * (high[shortest] - low[shortest])) shortest = axis;
        if (!slice.has(axis_names[axis])) continue;
        const double unit = driver::mesh_unit(slice.input());
        const double position = unit * slice.number(axis_names[axis]);
        const double slack = 1e-9 * (high[axis] - low[axis]);
        if (position >= low[axis] - slack && position <= high[axis] + slack) return {axis, position};
        slice.fail(axis_names[axis], fmt::format("lies outside the mesh, which reaches from {:.6g} to {:.6g}",
                                                 low[axis] / unit, high[axis] / unit));
    }
    return {shortest, (low[shortest] + high[shortest]) / 2};
}

}  // namespace

void read_monitors(const Entry& root, Problem& problem) {
    Watch& watch = problem.watch;
    for (const Entry& probe : root.tables("probe")) {
        add_name(probe, problem.probe_names);
        watch.probes.push_back(read_location(probe, problem.mesh()));
    }
    for (const Entry& power : root.tables("power")) {
        add_name(power, problem.flux_names);
        watch.fluxes.push_back(read_surface(power, problem));
    }
    if (root.has("resonances")) problem.resonances = read_resonances(root.table("resonances"), problem);
    if (root.has("fourier")) read_fourier(root.table("fourier"), problem);
    if (root.has("s_parameters"))
        std::ranges::copy(read_frequencies(root.table("s_parameters"), {}), std::back_inserter(watch.frequencies));
    if (root.has("far_field")) read_pattern(root.table("far_field"), problem);
    problem.slice = read_slice(root.table("output.slice"), problem.mesh());
}

}  // namespace fieldkiln::maxwell
