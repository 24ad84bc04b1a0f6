#include "guides.hpp"

using namespace fieldkiln;
using namespace fieldkiln::test;
using namespace fieldkiln::test::guides;

TEST_CASE("The ends of WR-90 reflect as their impedances say", "[maxwell][ports][.long]") {
    Model model{stored_mesh("waveguide_41_binary"), 3};
    const std::vector<Port> ports = end_ports(model);
    const Spectra matched = drive(model, ports, 0, {8.5e9, 11.5e9}, 1.6);
    const auto reflection = [&](const Spectra& run) {
        const auto [voltage, current] = run.ports[0][1];
        return (voltage - 498.974 * current) / (voltage + 498.974 * current) * std::exp(-2.0 * i * 15.82383);
    };
    CHECK(std::abs(reflection(matched)) < 1e-3);
    check_line(from_first(ports, matched), [](double f) { return 0.1 * beta(f); }, 1e-3);
    model.boundaries = {{Boundary::Kind::open, ports[1].faces}};
    CHECK(std::abs(reflection(drive(model, ports, 0, {8.5e9, 11.5e9}, 1.6)) + 0.1396) < 0.002);
}

TEST_CASE("The slab's S-matrix converges", "[maxwell][ports][.long]") { check_slab(4, {4, 1, 6}, 1e-4); }
