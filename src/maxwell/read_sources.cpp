#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

PointSource read_dipole(const Entry& entry, const mesh::Tetrahedra& mesh, const Signal& signal) {
    entry.require({"position", "direction", "waveform"}, {"moment"});
    const auto [low, high] = mesh.bounds();
    const double size = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
    entry.input().set_default(entry.key("moment"),
                              fmt::format("1e{}", std::lround(std::log10(eps0 * std::pow(size, 3)))));
    Point moment = entry.vector("direction");
    const double length = std::hypot(moment[0], moment[1], moment[2]);
    for (double& component : moment) component = component / length * entry.number("moment");
    const Point position = entry.position("position");
    return entry.blame("position", [&] { return dipole(mesh, position, moment, signal); });
}

IncidentWave read_plane_wave(const Entry& entry, const Coupling& coupling, const Signal& signal) {
    entry.require({"groups", "direction", "E", "waveform"}, {"total"});
    const PlaneWave wave{entry.vector("direction"), entry.vector("E"), signal};
    const std::vector<Face> faces = entry.faces(coupling.mesh());
    const std::vector<Index> total = entry.has("total") ? entry.cells(coupling.mesh(), "total") : std::vector<Index>{};
    return entry.blame("", [&] { return incident_wave(coupling, faces, wave, total); });
}

FaceSource read_current(const Entry& entry, const Coupling& coupling, const Signal& signal) {
    entry.require({"groups", "K", "waveform"});
    const std::vector<Face> faces = entry.faces(coupling.mesh());
    const auto density = [k = Sampled(entry, "K")](const Point& position) mutable { return k.vector(position); };
    return entry.blame("groups", [&] { return surface_current(coupling, faces, density, signal); });
}

Sources read_plain_sources(const Entry& root, Problem& problem) {
    Sources sources;
    auto signal = problem.signals.begin();
    for (const Entry& entry : root.tables("source")) {
        const std::string kind = entry.choice("kind");
        if (kind == "dipole") sources.points.push_back(read_dipole(entry, problem.mesh(), *signal));
        if (kind == "surface_current") sources.faces.push_back(read_current(entry, *problem.coupling, *signal));
        if (kind == "plane_wave") {
            problem.plane_waves.push_back(read_plane_wave(entry, *problem.coupling, *signal));
            sources.faces.push_back(problem.plane_waves.back().source);
        }
        ++signal;
    }
    const std::vector<Entry> ports = root.tables("port");
    for (std::size_t i = 0; i < ports.size(); ++i) {
        if (!ports[i].has("waveform")) continue;
        sources.faces.push_back(
            problem.watch.ports[i].source(ports[i].number("frequency"), *signal++, ports[i].number("voltage", 1)));
    }
    return sources;
}

void read_driven_ports(const Entry& root, Problem& problem) {
    const Entry section = root.table("s_parameters");
    const std::vector<Entry> entries = root.tables("port");
    if (entries.empty()) section.fail("", "needs at least one [[port]]");
    if (root.has("initial")) root.fail("initial", "[s_parameters] needs the fields to start from zero");
    const std::vector<double> wanted = section.has("driven") ? section.numbers("driven") : std::vector<double>{};
    if (!wanted.empty() && std::ranges::max(wanted) > static_cast<double>(entries.size()))
        section.fail("driven", fmt::format("the ports count from 1 to {}", entries.size()));
    const double lowest = read_frequencies(section, {}).front();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Port& port = problem.watch.ports[i];
        if (lowest <= port.cutoff) {
            section.fail(
                section.has("band") ? "band" : "frequencies",
                fmt::format("{:.6g} Hz is not above the cut-off of port {}, {:.6g} Hz", lowest, i + 1, port.cutoff));
        }
        if (!wanted.empty() && std::ranges::find(wanted, static_cast<double>(i + 1)) == wanted.end()) continue;
        problem.driven.push_back(i);
        problem.runs.push_back({.faces = {port.source(entries[i].number("frequency"), problem.signals[0])}});
    }
}

}  // namespace

void read_sources(const Entry& root, Problem& problem) {
    for (const Entry& port : root.tables("port")) {
        if (port.has("voltage") && !port.has("waveform")) port.fail("voltage", "has no effect without a waveform");
    }
    if (root.has("s_parameters")) return read_driven_ports(root, problem);
    problem.runs = {read_plain_sources(root, problem)};
    if (!root.has("initial")) return;
    const Entry initial = root.table("initial");
    auto fields = [e = Sampled(initial, "E"), h = Sampled(initial, "H")](const Point& position) mutable {
        return Fields{e.vector(position), h.vector(position)};
    };
    problem.initial = [fields] { return fields; };
}

}  // namespace fieldkiln::maxwell
