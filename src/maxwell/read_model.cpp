// The mesh, its boundaries, ports and layers.
#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/driver/mesh_keys.hpp>
#include <fieldkiln/maxwell/absorbing_layer.hpp>
#include <map>

#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

/// Keeps each face to one boundary or port.
class Claims {
public:
    explicit Claims(const mesh::Tetrahedra& mesh) : mesh_(&mesh), owners_(mesh.size()) {}

    std::vector<Face> claim(const Entry& entry, std::vector<Face> faces) {
        names_.push_back(entry.path());
        for (const Face face : faces) {
            std::uint16_t& owner = owners_[face.cell][face.face];
            if (owner != 0) {
                entry.fail("groups",
                           fmt::format("a face of {} is already in {}", mesh_->describe(face.cell), names_[owner - 1]));
            }
            owner = static_cast<std::uint16_t>(names_.size());
        }
        return faces;
    }

    [[nodiscard]] bool is_free_outside(Face face) const {
        return owners_[face.cell][face.face] == 0 && !mesh_->neighbour(face);
    }

    [[nodiscard]] std::vector<Face> free_outside() const {
        std::vector<Face> faces;
        for (Face face; face.cell < mesh_->size(); ++face.cell) {
            for (face.face = 0; face.face < 4; ++face.face) {
                if (is_free_outside(face)) faces.push_back(face);
            }
        }
        return faces;
    }

private:
    const mesh::Tetrahedra* mesh_;
    std::vector<std::array<std::uint16_t, 4>> owners_;  ///< one more than the place in `names_`, or 0
    std::vector<std::string> names_;
};

Model read_method(const Entry& root) {
    const std::int64_t order = root.input().integer("order");
    if (order > max_order) root.fail("order", fmt::format("expected 1 to {}, got {}", max_order, order));
    Model model{.order = static_cast<int>(order)};
    const auto flux_is = [&](const char* word) { return root.input().is("flux", word); };
    model.upwind = flux_is("upwind") ? 1 : flux_is("centred") || flux_is("centered") ? 0 : root.number("flux");
    if (model.upwind > 1) root.fail("flux", fmt::format("expected a number from 0 to 1, got {}", model.upwind));
    if (!root.has("time")) root.fail("time.end", "missing; expected the time at which to stop");
    model.integrator = std::map<std::string, Integrator>{{"low_storage_rk", Integrator::low_storage_rk},
                                                         {"rk4", Integrator::rk4},
                                                         {"heun", Integrator::heun},
                                                         {"leapfrog", Integrator::leapfrog}}
                           .at(root.choice("time.integrator"));
    if (model.integrator == Integrator::heun && model.upwind != 1)
        root.fail("time.integrator", "Heun's method is stable only with the upwind flux");
    return model;
}

void join_periodic(const Entry& entry, mesh::Tetrahedra& mesh, Claims& claims) {
    entry.require({"groups"});
    const std::vector<std::size_t> groups = driver::find_groups(entry.input(), entry.key("groups"), mesh.groups(), 2);
    if (groups.size() != 2) entry.fail("groups", "expected two surfaces, one a translation of the other");
    claims.claim(entry, entry.faces(mesh));
    entry.blame("groups", [&] { mesh.join_periodic(mesh.faces_of(groups[0]), mesh.faces_of(groups[1])); });
}

Boundary read_boundary(const Entry& entry, std::vector<Face> faces) {
    const std::string kind = entry.choice("kind");
    if (kind == "impedance") {
        entry.require({"impedance"}, {"groups"});
        return {Boundary::Kind::open, std::move(faces), entry.number("impedance")};
    }
    entry.require({}, {"groups"});
    if (kind == "absorbing") return {Boundary::Kind::open, std::move(faces)};
    return {kind == "pec" ? Boundary::Kind::pec : Boundary::Kind::pmc, std::move(faces)};
}

/// All but those of the ports.
std::vector<Boundary> read_boundaries(const Entry& root, mesh::Tetrahedra& mesh) {
    Claims claims(mesh);
    std::vector<Boundary> boundaries;
    std::vector<Entry> fillers;
    for (const Entry& entry : root.tables("boundary")) {
        if (entry.choice("kind") == "periodic") {
            join_periodic(entry, mesh, claims);
        } else if (entry.has("groups")) {
            boundaries.push_back(read_boundary(entry, claims.claim(entry, entry.faces(mesh))));
        } else {
            fillers.push_back(entry);
        }
    }
    for (const Entry& port : root.tables("port")) claims.claim(port, port.faces(mesh));
    for (const Entry& source : root.tables("source")) {
        if (source.choice("kind") != "plane_wave" || !source.has("groups")) continue;
        std::vector<Face> faces = source.faces(mesh);
        std::erase_if(faces, [&](Face face) { return !claims.is_free_outside(face); });
        if (!faces.empty()) boundaries.push_back({Boundary::Kind::open, claims.claim(source, faces)});
    }
    if (fillers.size() > 1)
        fillers[1].fail("groups", fmt::format("missing, and {} takes all faces that are left", fillers[0].path()));
    if (!fillers.empty())
        boundaries.push_back(read_boundary(fillers[0], claims.claim(fillers[0], claims.free_outside())));
    return boundaries;
}

Port read_port(const Entry& entry, const Model& model) {
    const std::string mode = entry.choice("mode");
    const std::vector<Face> faces = entry.faces(*model.mesh);
    return entry.blame("groups", [&] {
        if (mode == "TEM") return Port::tem(model, faces);
        const auto kind = mode[1] == 'E' ? RectangularMode::Kind::te : RectangularMode::Kind::tm;
        return Port::rectangular(model, faces, {kind, mode[2] - '0', mode[3] - '0'});
    });
}

/// Records the frequency at which it is matched.
Boundary port_boundary(const Entry& entry, const Port& port, std::span<const Signal> signals) {
    const double middle = signals.empty() ? 0 : signals[0].band.value_or(Band{}).centre();
    if (!entry.has("frequency") && middle == 0 && port.cutoff > 0)
        entry.fail("frequency", "missing; expected the frequency at which to absorb, since no waveform gives one");
    // A TEM line is matched at any frequency.
    const double frequency = entry.number("frequency", middle > 0 ? middle : 1);
    return entry.blame("frequency", [&] { return port.boundary(frequency); });
}

std::vector<Index> cells_of_layer(const Entry& entry, const mesh::Tetrahedra& mesh) {
    if (entry.has("groups")) return entry.cells(mesh);
    Sampled where(entry, "where");
    std::vector<Index> cells;
    for (Index cell = 0; cell < mesh.size(); ++cell) {
        if (where.number(centre_of(mesh, cell)) != 0) cells.push_back(cell);
    }
    if (cells.empty()) entry.fail("where", "is true at the centre of no cell");
    return cells;
}

void read_layers(const Entry& root, Model& model) {
    for (const Entry& entry : root.tables("pml")) {
        const LayerProfile usual;
        const LayerProfile profile{entry.number("reflection", usual.reflection), entry.number("power", usual.power),
                                   entry.optional("shift")};
        if (profile.reflection >= 1) entry.fail("reflection", "must be below 1");
        const std::vector<Index> cells = cells_of_layer(entry, *model.mesh);
        model.layers.push_back(entry.blame("", [&] { return absorbing_layer(model, cells, profile); }));
        entry.blame("", [&] { return layer_cells(model); });
    }
}

}  // namespace

void read_model(const Entry& root, Problem& problem) {
    Model model = read_method(root);
    const auto mesh = std::make_shared<mesh::Tetrahedra>(driver::read_tetrahedra(root.input()));
    model.mesh = mesh;
    read_materials(root, model);
    model.boundaries = read_boundaries(root, *mesh);
    read_layers(root, model);
    const std::vector<Entry> ports = root.tables("port");
    for (const Entry& entry : ports) problem.watch.ports.push_back(read_port(entry, model));
    for (std::size_t i = 0; i < ports.size(); ++i)
        model.boundaries.push_back(port_boundary(ports[i], problem.watch.ports[i], problem.signals));
    problem.coupling = root.blame("module", [&] { return std::make_shared<const Coupling>(std::move(model)); });
}

}  // namespace fieldkiln::maxwell
