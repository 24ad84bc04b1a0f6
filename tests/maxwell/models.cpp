#include "models.hpp"

#include <Eigen/Geometry>
#include <bit>
#include <map>
#include <numbers>

namespace fieldkiln::test {
namespace {

using Eigen::Vector3d;
using maxwell::Boundary;
using maxwell::c0;
using mesh::Index;
using mesh::Point;
using std::numbers::pi;

Vector3d random_direction(Random& random) {
    Vector3d direction;
    for (double& component : direction) component = random.real(-1, 1);
    return direction.normalized();
}

double random_factor(Random& random, double most) { return std::pow(most, random.real(-1, 1)); }

// The unit cube in bricks, with its inner nodes free to move.
class Shaper {
public:
    Shaper(const std::array<std::size_t, 3>& bricks, Random& random)
        : mesh_(mesh::box_mesh(bricks, {0, 0, 0}, {1, 1, 1})), cells_at_(mesh_.nodes.size()), random_(&random) {
        mesh_.groups.clear();
        mesh_.elements[2] = {};
        for (const Point& node : mesh_.nodes)
            inner_.push_back(std::ranges::min(node) > 0 && std::ranges::max(node) < 1);
        for (std::size_t i = 0; i < corners().size(); ++i) cells_at_[corners()[i]].push_back(i / 4);
    }

    void grade(int axis, double length, double power) {
        for (Point& node : mesh_.nodes) node[axis] = length * std::pow(node[axis], power);
    }

    /// Moves a share of the nodes, each by part of the way to where a cell would be flat.
    void shake(double share, double part) {
        for (Index node = 0; node < inner_.size(); ++node) {
            if (!inner_[node] || random_->real(0, 1) > share) continue;
            const Vector3d direction = random_direction(*random_);
            double approach = 0;
            for (const std::size_t cell : cells_at_[node])
                approach = std::max(approach, -gradient(cell, node).dot(direction));
            Eigen::Map<Vector3d>(mesh_.nodes[node].data()) += part / approach * direction;
        }
    }

    /// Adds the middles of the edges, and moves those of inner nodes by a share of the least height there.
    void bend(double share) {
        std::map<std::pair<Index, Index>, Index> middles;
        std::vector<Index> nodes;
        for (auto cell = corners().begin(); cell != corners().end(); cell += 4) {
            nodes.insert(nodes.end(), cell, cell + 4);
            for (const auto& [i, j] : {std::pair{0, 1}, {1, 2}, {0, 2}, {0, 3}, {2, 3}, {1, 3}}) {
                const auto [entry, added] = middles.try_emplace(std::minmax(cell[i], cell[j]), mesh_.nodes.size());
                nodes.push_back(entry->second);
                if (added) add_middle(cell[i], cell[j], share);
            }
        }
        mesh_.elements[3].order = 2;
        mesh_.elements[3].nodes = nodes;
    }

    [[nodiscard]] std::shared_ptr<mesh::Tetrahedra> finish() {
        return std::make_shared<mesh::Tetrahedra>(std::move(mesh_));
    }

private:
    [[nodiscard]] const std::vector<Index>& corners() const { return mesh_.elements[3].nodes; }
    [[nodiscard]] Vector3d at(Index node) const { return Vector3d(mesh_.nodes[node].data()); }

    // Of the barycentric coordinate of a node in a cell.
    [[nodiscard]] Vector3d gradient(std::size_t cell, Index node) const {
        std::vector<Vector3d> others;
        for (const Index other : std::span(corners()).subspan(4 * cell, 4)) {
            if (other != node) others.push_back(at(other));
        }
        const Vector3d normal = (others[1] - others[0]).cross(others[2] - others[0]);
        return normal / normal.dot(at(node) - others[0]);
    }

    void add_middle(Index one, Index other, double share) {
        double steepest = 0;
        for (const std::size_t cell : cells_at_[one]) {
            for (const Index node : std::span(corners()).subspan(4 * cell, 4))
                steepest = std::max(steepest, gradient(cell, node).norm());
        }
        const double bulge = inner_[one] || inner_[other] ? share / steepest : 0;
        const Vector3d middle = (at(one) + at(other)) / 2 + bulge * random_direction(*random_);
        mesh_.nodes.push_back({middle[0], middle[1], middle[2]});
    }

    mesh::Mesh mesh_;
    std::vector<bool> inner_;
    std::vector<std::vector<std::size_t>> cells_at_;
    Random* random_;
};

std::shared_ptr<mesh::Tetrahedra> random_mesh(Random& random, std::size_t most_bricks) {
    std::array<std::size_t, 3> bricks{};
    for (std::size_t& count : bricks) count = random.integer((most_bricks + 2) / 3, most_bricks);
    Shaper shaper(bricks, random);
    for (int axis = 0; axis < 3; ++axis) {
        if (random.integer(0, 2) > 0) continue;
        const double length = random_factor(random, 5);
        shaper.grade(axis, length, random.coin() ? 1 : random.real(1, 1.5));
    }
    if (random.coin()) shaper.shake(1, random.real(0, 0.3));
    if (random.integer(0, 2) == 0) shaper.shake(0.1, random.real(0.5, 0.98));
    if (random.integer(0, 2) == 0) shaper.bend(random.real(0.02, 0.08));
    return shaper.finish();
}

}  // namespace

std::shared_ptr<mesh::Tetrahedra> stored_mesh(const std::string& name, double unit) {
    return std::make_shared<mesh::Tetrahedra>(
        mesh::read_gmsh(FIELDKILN_SOURCE_DIR "/tests/data/mesh/" + name + ".msh", unit));
}

std::shared_ptr<mesh::Tetrahedra> cube_mesh(std::size_t bricks, double side) {
    return std::make_shared<mesh::Tetrahedra>(mesh::box_mesh({bricks, bricks, bricks}, {0, 0, 0}, {side, side, side}));
}

std::shared_ptr<mesh::Tetrahedra> bent_cube(std::size_t bricks) {
    Random random(bricks);
    Shaper shaper({bricks, bricks, bricks}, random);
    shaper.shake(1, 0.2);
    shaper.bend(0.05);
    return shaper.finish();
}

Point centre_of(const mesh::Tetrahedra& mesh, Index cell) { return mesh.position({cell, {0.25, 0.25, 0.25, 0.25}}); }

std::vector<mesh::Face> side_of(const mesh::Tetrahedra& mesh, int axis, bool upper) {
    std::vector<mesh::Face> faces;
    for (Index cell = 0; cell < mesh.size(); ++cell) {
        for (std::uint8_t face = 0; face < 4; ++face) {
            const Vector3d inwards = Vector3d(mesh.straight(cell).gradients[face].data()).normalized();
            if (!mesh.neighbour({cell, face}) && inwards[axis] * (upper ? -1 : 1) > 0.9) faces.push_back({cell, face});
        }
    }
    return faces;
}

void make_periodic(mesh::Tetrahedra& mesh, int axis) {
    mesh.join_periodic(side_of(mesh, axis, false), side_of(mesh, axis, true));
}

void add_layer(maxwell::Model& model, double inner, double outer, double reflection, double shift) {
    const double peak = -1.5 * c0 * std::log(reflection) / (outer - inner);
    maxwell::Layer layer{.rates =
                             [=](Point point) {
                                 for (double& x : point)
                                     x = peak * std::pow(std::max(std::abs(x) - inner, 0.0) / (outer - inner), 2);
                                 return point;
                             },
                         .shift = shift};
    for (Index cell = 0; cell < model.mesh->size(); ++cell) {
        if (std::ranges::max(layer.rates(centre_of(*model.mesh, cell))) > 0) layer.cells.push_back(cell);
    }
    model.layers.push_back(layer);
    for (int side = 0; side < 6; ++side)
        model.boundaries.push_back({Boundary::Kind::open, side_of(*model.mesh, side / 2, side % 2 == 1)});
}

maxwell::Model random_model(Random& random, std::size_t most_bricks) {
    const auto mesh = random_mesh(random, most_bricks);
    maxwell::Model model{
        .mesh = mesh, .order = 1, .integrator = static_cast<maxwell::Integrator>(random.integer(0, 3))};
    if (model.integrator != maxwell::Integrator::heun && random.coin())
        model.upwind = random.coin() ? 0 : random.real(0, 1);
    for (int axis = 0; axis < 3; ++axis) {
        if (random.integer(0, 3) == 0) make_periodic(*mesh, axis);
        for (const bool upper : {false, true}) {
            model.boundaries.push_back({static_cast<Boundary::Kind>(random.integer(0, 2)), side_of(*mesh, axis, upper),
                                        random.coin() ? 0 : maxwell::z0 * random_factor(random, 30)});
        }
    }
    if (random.coin()) return model;
    for (int i = 0; i < 2; ++i)
        model.materials.push_back({random_factor(random, 30), random.coin() ? 1 : random_factor(random, 30)});
    const bool scattered = random.coin();
    for (Index cell = 0; cell < mesh->size(); ++cell)
        model.material_of.push_back(scattered ? random.integer(0, 2) : 3 * cell / mesh->size());
    return model;
}

void add_random_media(maxwell::Model& model, Random& random, double rate) {
    using maxwell::Pole;
    const auto some_rate = [&] { return rate * random_factor(random, 10); };
    for (maxwell::Material& material : model.materials) {
        if (random.coin()) material.sigma = maxwell::eps0 * material.eps_r * rate * random_factor(random, 1000);
        if (random.integer(0, 3) == 0) material.poles.push_back(Pole::drude(some_rate(), random.coin() ? rate : 0));
        if (random.integer(0, 3) == 0) material.poles.push_back(Pole::lorentz(1.5, some_rate(), rate / 10));
        if (random.integer(0, 3) == 0) material.poles.push_back(Pole::debye(3, 1 / some_rate()));
    }
}

maxwell::Model model_with_everything(std::size_t bricks, int order, maxwell::Integrator integrator) {
    using maxwell::Pole;
    Random random(1);
    const auto mesh = bent_cube(bricks);
    make_periodic(*mesh, 2);
    maxwell::Model model{.mesh = mesh, .order = order, .integrator = integrator};
    model.materials.push_back({2, 1.5, 1e-2, {Pole::lorentz(1, 2e9, 1e8), Pole::debye(2, 1e-9)}});
    model.materials.push_back({1, 1, 1e7, model.materials[1].poles});
    model.boundaries = {{Boundary::Kind::open, side_of(*mesh, 0, false), 200},
                        {Boundary::Kind::pmc, side_of(*mesh, 1, true)}};
    model.layers = {{.rates = [](const Point& at) { return Point{2e9 * at[0], 1e9 * at[1], 0}; }, .shift = 1e8}};
    for (Index cell = 0; cell < mesh->size(); ++cell) {
        model.material_of.push_back(random.integer(0, 4) / 2);
        if (cell % 3 == 1) model.layers[0].cells.push_back(cell);
    }
    return model;
}

maxwell::Sources some_sources(const mesh::Tetrahedra& mesh, double time) {
    const auto pulse = [=](double t) { return t > 0 ? std::pow(std::sin(t / time), 6) : 0; };
    const auto jump = [](mesh::Face, const Point& at, const Point&) {
        return maxwell::Fields{{0, 1 + at[2], 0}, {0, 0, 1 / maxwell::z0}};
    };
    return {{{side_of(mesh, 0, false), jump, [=](const Point& at) { return time * at[1] / 4; }, pulse}},
            {{{static_cast<Index>(mesh.size() / 2), {0.1, 0.2, 0.3, 0.4}}, {1e-15, 2e-15, 3e-15}, pulse}}};
}

Field cube_mode(double of_e, double of_h, double side) {
    return [=](const Point& point) {
        const Eigen::Array3d phase = Eigen::Array3d(point.data()) * (pi / side);
        const Eigen::Array3d s = phase.sin();
        const Eigen::Array3d c = phase.cos();
        const double h = of_h / (std::numbers::sqrt3 * maxwell::z0);
        return maxwell::Fields{
            {of_e * c[0] * s[1] * s[2], 2 * of_e * s[0] * c[1] * s[2], -3 * of_e * s[0] * s[1] * c[2]},
            {5 * h * s[0] * c[1] * c[2], -4 * h * c[0] * s[1] * c[2], -h * c[0] * c[1] * s[2]}};
    };
}

double cube_mode_rate(double side) { return std::numbers::sqrt3 * pi * c0 / side; }

maxwell::Fields noise(const Point& point) {
    std::uint64_t state = 0;
    const auto next = [&](std::uint64_t input) {
        state = (state ^ (state >> 29) ^ input) * 0x9e3779b97f4a7c15 + 1;
        return static_cast<double>(state >> 11) * 0x1p-52 - 1;
    };
    for (const double x : point) next(std::bit_cast<std::uint64_t>(x));
    return {{next(0), next(0), next(0)}, {next(0) / maxwell::z0, next(0) / maxwell::z0, next(0) / maxwell::z0}};
}

}  // namespace fieldkiln::test
