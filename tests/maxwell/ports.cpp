#include <map>

#include "guides.hpp"

using namespace fieldkiln;
using namespace fieldkiln::test;
using namespace fieldkiln::test::guides;

namespace {

// A coaxial line along z, of curved cells, with radii 1 and 2.3 m.
std::shared_ptr<mesh::Tetrahedra> coaxial_mesh(std::size_t sectors, std::size_t slices, double length) {
    mesh::Mesh box = mesh::box_mesh({1, sectors, slices}, {1, 0, 0}, {2.3, 2 * pi, length});
    mesh::Mesh bent;
    bent.elements[3] = {mesh::Shape::tetrahedron, 2, {}, box.elements[3].tags};
    std::map<std::array<long, 3>, Index> numbers;
    for (auto cell = box.elements[3].nodes.begin(); cell != box.elements[3].nodes.end(); cell += 4) {
        for (const auto& [a, b] :
             {std::pair{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1}, {1, 2}, {0, 2}, {0, 3}, {2, 3}, {1, 3}}) {
            const auto middle = [&, one = cell[a], other = cell[b]](int axis) {
                return (box.nodes[one][axis] + box.nodes[other][axis]) / 2;
            };
            const Point at{middle(0) * std::cos(middle(1)), middle(0) * std::sin(middle(1)), middle(2)};
            const auto [entry, added] = numbers.try_emplace(
                {std::lround(1e6 * at[0]), std::lround(1e6 * at[1]), std::lround(1e6 * at[2])}, bent.nodes.size());
            if (added) bent.nodes.push_back(at);
            bent.elements[3].nodes.push_back(entry->second);
        }
    }
    return std::make_shared<mesh::Tetrahedra>(std::move(bent));
}

std::vector<Port> tem_ports(const Model& model) {
    return {Port::tem(model, side_of(*model.mesh, 2, false)), Port::tem(model, side_of(*model.mesh, 2, true))};
}

// Of a symmetric pair of ports, whose second run mirrors the first.
SParameters mirrored(const std::vector<Port>& ports, const Spectra& run) {
    Spectra other = run;
    std::swap(other.ports[0], other.ports[1]);
    return s_parameters(ports, std::vector<std::size_t>{0, 1}, std::vector{run, other});
}

}  // namespace

TEST_CASE("WR-90 has its textbook cut-off and impedance, and faulty ports are refused", "[maxwell][ports]") {
    Model model{stored_mesh("waveguide_41_binary")};
    const Port port = Port::rectangular(model, faces_named(model, "port2"));
    CHECK_THAT(port.cutoff, WithinRel(6.557140e9, 1e-6));
    CHECK_THAT(port.boundary(10e9).impedance, WithinRel(498.974, 1e-6));
    CHECK_THAT(port.e(port.faces[0], {wide / 2, 0, 0.1})[1], WithinRel(std::sqrt(2 / (wide * narrow)), 1e-9));
    CHECK_THROWS_WITH(port.boundary(6e9), ContainsSubstring("cut-off"));
    CHECK_THROWS_WITH(Port::rectangular(model, faces_named(model, "wall")), ContainsSubstring("flat"));
    CHECK_THROWS_WITH(Port::rectangular(model, std::span(port.faces).subspan(1)), ContainsSubstring("rectangle"));
    CHECK_THROWS_WITH(Port::rectangular(model, port.faces, {RectangularMode::Kind::tm}), ContainsSubstring("no mode"));
    CHECK_THROWS_WITH(Port::tem(model, port.faces), ContainsSubstring("two separate conductors, not 1"));
    model.boundaries = {{Boundary::Kind::pmc, side_of(*model.mesh, 0, true)}};
    CHECK_THROWS_WITH(Port::rectangular(model, port.faces), ContainsSubstring("conducting walls"));
    model.materials[0].sigma = 1;
    CHECK_THROWS_WITH(Port::rectangular(model, port.faces), ContainsSubstring("conductivity"));
}

TEST_CASE("The ends of a guide that is turned any way have the same mode", "[maxwell][ports]") {
    Random random(GENERATE(range(0, 10)));
    mesh::Mesh box = mesh::box_mesh({2, 3, 1}, {0, 0, 0}, {1, random.coin() ? 1 : random.real(0.3, 3), 1});
    const Point far = box.nodes.back();
    for (const int axis : {0, 1, 2}) {
        const Complex turn = std::polar(1.0, random.real(0, 2 * pi));
        for (Point& node : box.nodes) {
            const Complex turned = turn * Complex(node[axis], node[(axis + 1) % 3]);
            std::tie(node[axis], node[(axis + 1) % 3]) = std::pair(turned.real(), turned.imag());
        }
    }
    const Model model{std::make_shared<mesh::Tetrahedra>(box)};
    const Port one = Port::rectangular(model, faces_named(model, "zmin"));
    const Port other = Port::rectangular(model, faces_named(model, "zmax"));
    CHECK_THAT(one.cutoff, WithinRel(c0 / (2 * std::max(far[0], far[1])), 1e-9));
    const Point at = centre_of(*model.mesh, 3);
    for (const int axis : {0, 1, 2}) CHECK_THAT(one.e({}, at)[axis], WithinAbs(other.e({}, at)[axis], 1e-9));
}

TEST_CASE("A slab in a guide has the S-matrix of theory", "[maxwell][ports]") { check_slab(3, {3, 1, 3}, 3e-3); }

TEST_CASE("A TM mode passes a guide with its own phase", "[maxwell][ports]") {
    const Model model = guide(3, {3, 3, 1}, 0.004);
    const std::vector<Port> ports = end_ports(model, {RectangularMode::Kind::tm, 1, 1});
    const auto phase = [](double f) { return 0.004 * beta(f, 1, std::hypot(pi / wide, pi / narrow)); };
    check_line(mirrored(ports, drive(model, ports, 0, {20e9, 28e9}, 1.2)), phase, 1e-3);
}

TEST_CASE("TEM lines have their impedance, and pass a pulse with the speed of light", "[maxwell][ports]") {
    const bool coaxial = GENERATE(false, true);
    Model model{coaxial ? coaxial_mesh(12, 2, 2)
                        : std::make_shared<mesh::Tetrahedra>(mesh::box_mesh({1, 2, 2}, {0, 0, 0}, {1, 3, 2})),
                2};
    if (!coaxial) {
        for (const bool upper : {false, true})
            model.boundaries.push_back({Boundary::Kind::pmc, side_of(*model.mesh, 1, upper)});
    }
    model.materials[0].eps_r = 2.25;
    const std::vector<Port> ports = tem_ports(model);
    const SParameters s = from_first(ports, drive(model, ports, 0, {5e6, 25e6}, 1.1));
    CHECK_THAT(s.line_impedance.value(),
               WithinRel(z0 / 1.5 * (coaxial ? std::log(2.3) / (2 * pi) : 1.0 / 3), coaxial ? 1e-3 : 1e-9));
    check_line(s, [](double f) { return 2 * 1.5 * 2 * pi * f / c0; }, 1e-3);
}

TEST_CASE("Whatever the ports reflect cancels from the S-matrix", "[maxwell][ports]") {
    Random random(GENERATE(range(0, 8)));
    const std::size_t count = random.integer(1, 5);
    const auto some = [&] { return Complex(random.real(-0.3, 0.3), random.real(-0.3, 0.3)); };
    const std::size_t driven_count = random.integer(1, count);
    Eigen::MatrixXcd exact = Eigen::MatrixXcd::Zero(std::ptrdiff_t(count), std::ptrdiff_t(count));
    for (Eigen::Index a = 0; a < std::ptrdiff_t(driven_count); ++a) {
        for (Eigen::Index b = a; b < exact.rows(); ++b) exact(a, b) = exact(b, a) = some();
    }
    std::vector<Port> ports(count);
    for (Port& port : ports) port = {.kind = Port::Kind::te, .cutoff = random.real(0, 0.9)};
    std::vector<std::size_t> driven;
    std::vector<Spectra> runs(driven_count, {{1}});
    for (Spectra& run : runs) {
        Eigen::VectorXcd in(exact.rows());
        for (Complex& wave : in) wave = some();
        in[std::ssize(driven)] += 2;
        driven.push_back(driven.size());
        const Eigen::VectorXcd out = exact.lazyProduct(in);
        for (Eigen::Index port = 0; port < in.size(); ++port) {
            const Complex root = std::sqrt(ports[port].impedance(1));
            run.ports.push_back({{(in[port] + out[port]) * root, (in[port] - out[port]) / root}});
        }
    }
    CHECK((s_parameters(ports, driven, runs).matrices[0] - exact).norm() < 1e-13);
}

TEST_CASE("Touchstone lists two ports by columns and more by rows, conjugated", "[maxwell][ports]") {
    const auto data_of = [](Eigen::Index count) {
        SParameters s{{1e9}, {Eigen::MatrixXcd(count, count)}, std::vector<bool>(count, true), 75};
        for (Eigen::Index k = 0; k < count * count; ++k) s.matrices[0](k / count, k % count) = Complex(double(k), 1);
        const std::string text = touchstone(s);
        return text.substr(text.find('#'));
    };
    CHECK(data_of(1) == "# Hz S RI R 75\n1000000000 0 -1\n");
    CHECK(data_of(2) == "# Hz S RI R 75\n1000000000 0 -1 2 -1 1 -1 3 -1\n");
    CHECK(data_of(3) == "# Hz S RI R 75\n1000000000 0 -1 1 -1 2 -1\n 3 -1 4 -1 5 -1\n 6 -1 7 -1 8 -1\n");
    CHECK_THAT(data_of(5), ContainsSubstring("000 0 -1 1 -1 2 -1 3 -1\n 4 -1\n 5 -1 6 -1 7 -1 8 -1\n 9 -1\n"));
}
