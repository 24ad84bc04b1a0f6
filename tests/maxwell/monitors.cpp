#include <numbers>

#include <fieldkiln/maxwell/absorbing_layer.hpp>
#include <fieldkiln/maxwell/far_field.hpp>

#include "experiment.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::maxwell;
using namespace fieldkiln::test;
using std::numbers::pi;

namespace {

constexpr Complex i{0, 1};

// E x H has the divergence 1 / Z0, so its flux out of a body is the volume over Z0.
Fields sheared(const Point& at) { return {{at[2], 0, 0}, {0, 1 / z0, 0}}; }

Watch everything(const Model& model, const std::vector<Face>& faces, const Point& probe) {
    const Surface surface = oriented_surface(Coupling(model), faces);
    return {{model.mesh->locate(probe).value()}, {surface}, {}, {1e8}, {{surface, {3e7, 1e8}}}};
}

std::vector<Face> walls_of(const Model& model) {
    std::vector<Face> faces;
    for (int side = 0; side < 6; ++side)
        std::ranges::copy(side_of(*model.mesh, side / 2, side % 2 == 1), std::back_inserter(faces));
    return faces;
}

// Watches `sheared` stand still for a quarter of a period of 100 MHz, long after the start.
template <class Real>
void check_still(Experiment<Real>& run, const Point& probe, double volume, double limit) {
    run.solver.project([] { return sheared; });
    Reading reading;
    run.monitors.read([&](const Reading& found) { reading = found; });
    Complex sum = 0;
    for (int step = 0; step < 20; ++step) {
        const double t = 1e-4 + 1.25e-10 * step;
        run.monitors.before_step(t, 1.25e-10);
        sum += std::polar(step == 0 ? 0.625e-10 : 1.25e-10, 2 * pi * 1e8 * t);
    }
    CHECK(std::abs(run.monitors.spectra().probes[0][0].e[0] / sum - probe[2]) < limit);
    CHECK_THAT(reading.probes[0].e[0], WithinAbs(probe[2], limit));
    CHECK_THAT(z0 * reading.probes[0].h[1], WithinAbs(1, limit));
    CHECK_THAT(z0 * reading.fluxes[0], WithinRel(volume, limit));
    const SurfaceSpectrum spectrum = run.monitors.surface_spectrum(0, 1);
    CHECK_THAT(2 * z0 * spectrum.flux() / std::norm(sum), WithinRel(volume, limit));
    double worst = 0;
    for (const SurfaceSpectrum::Sample& sample : spectrum.samples) {
        const double normal_y = sample.area[1] / std::hypot(sample.area[0], sample.area[1], sample.area[2]);
        worst = std::max(worst, std::abs(z0 * sample.fields.h[1] / sum - (1 - normal_y * normal_y)));
    }
    CHECK(worst < limit);
}

// The exact fields of a dipole of 1 C m along z, as a run would have sampled them on the surface.
SurfaceSpectrum dipole_on(const Model& model, const Surface& surface, const Point& place, double k) {
    Experiment<float> idle(model, {}, {.transforms = {{surface, {k * c0 / (2 * pi)}}}});
    SurfaceSpectrum spectrum = idle.monitors.surface_spectrum(0, 0);
    for (SurfaceSpectrum::Sample& sample : spectrum.samples) {
        Point n{};
        for (const int axis : {0, 1, 2}) n[axis] = sample.position[axis] - place[axis];
        const double r = std::hypot(n[0], n[1], n[2]);
        for (double& part : n) part /= r;
        const Complex wave = std::exp(i * k * r) / (4 * pi * eps0 * r);
        for (const int axis : {0, 1, 2}) {
            const double p = axis == 2 ? 1 : 0;
            sample.fields.e[axis] =
                wave * (k * k * (p - n[axis] * n[2]) + (3 * n[axis] * n[2] - p) * (1 / r - i * k) / r);
            sample.fields.h[axis] = wave * k * (k + i / r) / z0 * Point{n[1], -n[0], 0}[axis];
        }
    }
    return spectrum;
}

}  // namespace

TEST_CASE("Monitors read a linear field exactly", "[maxwell][monitors][small]") {
    const Model model{cube_mesh(1, 2), 2};
    const Point probe{0.3, 1.1, 1.7};
    Experiment<float> run(model, {}, everything(model, walls_of(model), probe), {}, device_as(GENERATE(false, true)));
    check_still(run, probe, 8, 2e-6);
}

// F^T E has degree 3 in these cells.
TEST_CASE("Monitors read curved cells exactly", "[maxwell][monitors]") {
    const Model model{stored_mesh("sphere_order2_41_ascii"), 3};
    const Point probe{0.57, 0.57, 0.58};
    Experiment<double> run(model, {}, everything(model, faces_named(model, "wall"), probe));
    check_still(run, probe, 4.187769139, 1e-8);
}

TEST_CASE("The readings of parts add up to the whole", "[maxwell][monitors]") {
    const Model model{cube_mesh(2), 2};
    const auto cut = static_cast<Index>(GENERATE(5, 31));
    double flux = 0;
    double field = 0;
    for (const CellRange part : {CellRange{0, cut}, CellRange{cut, 48}}) {
        Experiment<float> run(model, {}, everything(model, walls_of(model), {0.3, 0.6, 0.2}), part);
        run.solver.project([] { return sheared; });
        run.monitors.read([&](const Reading& reading) {
            flux += reading.fluxes[0];
            field += reading.probes[0].e[0];
        });
        run.monitors.flush();
    }
    CHECK_THAT(z0 * flux, WithinRel(1, 2e-6));
    CHECK_THAT(field, WithinRel(0.2, 2e-6));
}

TEST_CASE("Transforms resume bit for bit from any step", "[maxwell][monitors]") {
    const Model model{cube_mesh(1), 2};
    const Watch watch = everything(model, walls_of(model), {0.3, 0.6, 0.2});
    const int stop = GENERATE(1, 16, 27);
    Experiment<float> whole(model, {}, watch);
    Experiment<float> resumed(model, {}, watch);
    whole.solver.project([] { return noise; });
    for (int step = 0; step < 40; ++step) {
        if (step == stop) {
            io::Checkpoint checkpoint;
            whole.solver.save(checkpoint);
            whole.monitors.save(checkpoint);
            resumed.solver.restore(checkpoint);
            resumed.monitors.restore(checkpoint);
            resumed.t = whole.t;
        }
        whole.step(1e-11 * (1 + step % 3));
        if (step >= stop) resumed.step(1e-11 * (1 + step % 3));
    }
    CHECK(whole.monitors.surface_spectrum(0, 1).flux() != 0);
    CHECK(resumed.monitors.surface_spectrum(0, 1).flux() == whole.monitors.surface_spectrum(0, 1).flux());
    CHECK(resumed.monitors.spectra().probes[0][0].h == whole.monitors.spectra().probes[0][0].h);
}

TEST_CASE("Surfaces face outwards, and are read in the scattered field", "[maxwell][monitors]") {
    Model model = open_space(2);
    const Coupling coupling(model);
    const auto check = [&](const std::string& name, const std::string& volume, int sign,
                           const std::vector<bool>& total) {
        const std::vector<Index> cells = cells_named(model, volume);
        CHECK(std::ranges::all_of(
            oriented_surface(coupling, faces_named(model, name), {}, total).sides,
            [&](const auto& side) { return side.sign == sign && std::ranges::binary_search(cells, side.face.cell); }));
    };
    std::vector<bool> outside(model.mesh->size(), true);
    for (const Index cell : cells_named(model, "scatterer")) outside[cell] = false;
    check("skin", "total", -1, {});
    check("skin", "scatterer", 1, outside);
    check("pml_inner", "scattered", 1, {});
    check("outer", "pml", 1, {});
    const std::vector<Face> faces = faces_named(model, "tfsf");
    CHECK_THROWS_WITH(oriented_surface(coupling, std::span(faces).subspan(1)), ContainsSubstring("needs a direction"));
    CHECK_THROWS_WITH(oriented_surface(coupling, faces, Point{0, 0, 1}), ContainsSubstring("lies in the surface"));
    CHECK_THROWS_WITH(check_far_field_surface(coupling, oriented_surface(coupling, faces_named(model, "outer"))),
                      ContainsSubstring("layer"));
    CHECK_NOTHROW(check_far_field_surface(coupling, oriented_surface(coupling, faces)));
    CHECK_THROWS_WITH(check_far_field_surface(Coupling({model.mesh}), oriented_surface(coupling, faces)),
                      ContainsSubstring("wall"));
    fill_cells(model, cells_named(model, "pml"), {.eps_r = 2});
    CHECK_THROWS_WITH(check_far_field_surface(Coupling(model), oriented_surface(coupling, faces)),
                      ContainsSubstring("uniform"));
}

TEST_CASE("A dipole's near field gives its far field", "[maxwell][monitors]") {
    Random random(GENERATE(range(0, 3)));
    const Model model{cube_mesh(5), 2};
    const Coupling coupling(model);
    const Point place{random.real(0.4, 0.6), random.real(0.4, 0.6), random.real(0.4, 0.6)};
    const double k = random.real(2, 6);
    SurfaceSpectrum spectrum = dipole_on(model, oriented_surface(coupling, walls_of(model)), place, k);
    // A wave that only passes through radiates nothing.
    const double passing = GENERATE(0, 3) * k * k / (4 * pi * eps0);
    for (SurfaceSpectrum::Sample& sample : spectrum.samples) {
        sample.fields.e[0] += passing * std::exp(i * k * sample.position[2]);
        sample.fields.h[1] += passing * std::exp(i * k * sample.position[2]) / z0;
    }
    const FarField far(coupling, spectrum);
    const double theta = random.real(0.3, 2.8);
    const auto [r, along_theta, along_phi] = spherical_axes(theta, random.real(0, 2 * pi));
    const Complex exact = -std::sin(theta) * k * k / (4 * pi * eps0) *
                          std::exp(-i * k * (r[0] * place[0] + r[1] * place[1] + r[2] * place[2]));
    for (const int axis : {0, 1, 2}) CHECK(std::abs(far.amplitude(r)[axis] / exact - along_theta[axis]) < 1e-4);
    CHECK_THAT(far.power(), WithinRel(dipole_power(k), 1e-4));
    CHECK_THAT(far.directivity(r), WithinRel(1.5 * std::pow(std::sin(theta), 2), 1e-4));
}
