#include "problem.hpp"

#include <fmt/core.h>

#include <fieldkiln/maxwell/basis.hpp>

namespace fieldkiln::maxwell {

std::size_t Problem::dofs() const { return 6 * cell_nodes(coupling->model().order) * mesh().size(); }

std::vector<std::string> Problem::signal_names() const {
    std::vector<std::string> names;
    for (const std::string& probe : probe_names) {
        for (const char* field : {"Ex", "Ey", "Ez", "Hx", "Hy", "Hz"}) names.push_back(probe + '.' + field);
    }
    for (std::size_t port = 1; port <= watch.ports.size(); ++port) {
        for (const char* quantity : {"V", "I"}) names.push_back(fmt::format("port{}.{}", port, quantity));
    }
    return names;
}

double Problem::quiet_time() const {
    double time = 0;
    for (const Signal& signal : signals) time = std::max(time, signal.end);
    const double across = mesh().diagonal();
    for (const IncidentWave& wave : plane_waves) time = std::max(time, wave.wave.signal.end + across / wave.speed);
    return time;
}

}  // namespace fieldkiln::maxwell
