#include <cmath>
#include <fieldkiln/mesh/quadrature.hpp>
#include <fieldkiln/mesh/shape.hpp>
#include <fieldkiln/mesh/tetrahedra.hpp>

#include "../../src/mesh/vectors.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::mesh;
using namespace fieldkiln::test;

namespace {

Mesh moved(Mesh mesh, double scale, double shift) {
    for (Point& node : mesh.nodes) node = scale * (node + Point{shift, -shift, shift});
    return mesh;
}

Mesh single_cell(int order) {
    Mesh mesh{reference_nodes(Shape::tetrahedron, order)};
    mesh.elements[3] = {Shape::tetrahedron, order, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {17}};
    mesh.elements[3].nodes.resize(mesh.nodes.size());
    return mesh;
}

std::string fault_in(const Mesh& mesh) {
    return refusal([&] { return Tetrahedra(mesh); });
}

Point on_face(const Tetrahedra& cells, Face face, const std::array<double, 3>& at) {
    return cells.position({face.cell, in_cell(face.face, at)});
}

/// Checks that neighbours are mutual, and see one point (up to whole `period`s) with opposite normals.
std::size_t count_outer_faces(const Tetrahedra& cells, double period = infinity) {
    constexpr std::array at{0.2, 0.3, 0.5};
    std::size_t outer = 0;
    for (Index i = 0; i < 4 * cells.size(); ++i) {
        const Face face{i / 4, static_cast<std::uint8_t>(i % 4)};
        const auto other = cells.neighbour(face);
        outer += other ? 0 : 1;
        if (!other) continue;
        std::array<double, 3> there{};
        for (int k = 0; k < 3; ++k) there[turns[other->turn][k]] = at[k];
        Point gap = on_face(cells, face, at) - on_face(cells, other->face, there);
        for (double& entry : gap) entry = std::remainder(entry, period);
        const Point normal = cells.area_normal(face, in_cell(face.face, at));
        const Point sum = normal + cells.area_normal(other->face, in_cell(other->face.face, there));
        REQUIRE((cells.neighbour(other->face)->face == face && norm(gap) < 1e-9 && norm(sum) < 1e-9 * norm(normal)));
    }
    return outer;
}

double volume_of(const Tetrahedra& cells, std::size_t group) {
    const Quadrature<4> rule = tetrahedron_quadrature(3);
    double volume = 0;
    for (const Index cell : cells.cells_of(group)) {
        for (std::size_t q = 0; q < rule.weights.size(); ++q) {
            const auto [x, y, z] = cells.deformation({cell, rule.points[q]});
            volume += rule.weights[q] * determinant(x, y, z) * cells.straight(cell).volume;
        }
    }
    return volume;
}

double area_of(const Tetrahedra& cells, std::size_t group) {
    const Quadrature<3> rule = triangle_quadrature(10);
    double area = 0;
    for (const Face face : cells.faces_of(group)) {
        for (std::size_t q = 0; q < rule.weights.size(); ++q)
            area += rule.weights[q] * norm(cells.area_normal(face, in_cell(face.face, rule.points[q])));
    }
    return area;
}

/// The least Jacobian of a mesh's only cell on a fine lattice, from the shape functions.
double least_jacobian(const Mesh& mesh) {
    static const auto lattice = [] {
        std::vector<std::vector<ShapeFunction>> all;
        for (int x = 0; x <= 24; ++x) {
            for (int y = 0; x + y <= 24; ++y) {
                for (int z = 0; x + y + z <= 24; ++z)
                    all.push_back(shape_functions(Shape::tetrahedron, 2, {x / 24.0, y / 24.0, z / 24.0}));
            }
        }
        return all;
    }();
    double least = infinity;
    for (const auto& functions : lattice) {
        Matrix3 tangents{};
        for (std::size_t n = 0; n < functions.size(); ++n) {
            for (int axis = 0; axis < 3; ++axis) tangents[axis] += functions[n].gradient[axis] * mesh.nodes[n];
        }
        least = std::min(least, determinant(tangents[0], tangents[1], tangents[2]));
    }
    return least;
}

/// Often on a face, an edge or a vertex.
Barycentric random_place(Random& random) {
    Barycentric at{};
    for (double& coordinate : at) coordinate = random.coin() ? 0 : random.real(0, 1);
    at[random.integer(0, 3)] += 0.1;
    const double sum = at[0] + at[1] + at[2] + at[3];
    for (double& coordinate : at) coordinate /= sum;
    return at;
}

void check_locates(const Tetrahedra& cells, Random& random, int trials, double tolerance) {
    for (int trial = 0; trial < trials; ++trial) {
        const Point point =
            cells.position({static_cast<Index>(random.integer(0, cells.size() - 1)), random_place(random)});
        const auto found = cells.locate(point);
        REQUIRE((found && norm(cells.position(*found) - point) < tolerance && std::ranges::min(found->at) >= 0));
    }
}

}  // namespace

TEST_CASE("Cells and faces keep the measures of their groups, at any scale and place") {
    const double scale = GENERATE(1.0, 1e-9, 1e3);
    const double shift = scale > 1 ? 1e5 : 0;
    const Mesh mesh = moved(sample_mesh("mie_order2_41_ascii"), scale, shift);
    const Tetrahedra cells(mesh);
    REQUIRE(cells.groups().size() == mesh.groups.size());
    for (std::size_t i = 0; i < mesh.groups.size(); ++i) {
        const Group& group = mesh.groups[i];
        CHECK(cells.cells_of(i).size() + cells.faces_of(i).size() == group.elements.size());
        CHECK((std::ranges::is_sorted(cells.cells_of(i)) && std::ranges::is_sorted(cells.faces_of(i))));
        CHECK_THAT(group.dimension == 3 ? volume_of(cells, i) : area_of(cells, i),
                   WithinRel(measure(mesh, group), 1e-8));
    }
    // Only the cells with an edge on the sphere are curved.
    const Point centre = 0.5 * (cells.bounds()[0] + cells.bounds()[1]);
    const auto on_sphere = [&](const Point& p) { return std::abs(norm(p - centre) / scale - 0.5) < 1e-6; };
    for (Index cell = 0; cell < cells.size(); ++cell)
        REQUIRE((!cells.curved(cell) || std::ranges::count_if(cells.vertices(cell), on_sphere) >= 2));
    Random random(3);
    check_locates(cells, random, 3000, 1e-8 * scale);
    CHECK_FALSE(cells.locate(cells.bounds()[1] + Point{1e-6 * scale, 0, 0}));
}

TEST_CASE("Neighbours meet point for point, and the other faces are the boundary") {
    CHECK(count_outer_faces(Tetrahedra(sample_mesh("cube_sparse_tags_41_binary"))) == 264);
    const Tetrahedra ball(sample_mesh("sphere_order2_22_binary"));
    CHECK(count_outer_faces(ball) == 254);
    for (const Face face : ball.faces_of(0)) {
        const Barycentric at = in_cell(face.face, {0.2, 0.3, 0.5});
        const Point point = ball.position({face.cell, at});
        const Point normal = ball.area_normal(face, at);
        REQUIRE(dot(normal, point) > 0.99 * norm(normal));
        REQUIRE((ball.locate(point) && !ball.locate(1.0001 * point)));
    }
}

TEST_CASE("Cells come brick by brick, each brick beside the one before") {
    const Tetrahedra cells(box_mesh({8, 8, 8}, {}, {8, 8, 8}));
    const auto brick = [&](Index cell) {
        const Point centre = cells.position({cell, {0.25, 0.25, 0.25, 0.25}});
        return Point{std::floor(centre[0]), std::floor(centre[1]), std::floor(centre[2])};
    };
    for (Index cell = 1; cell < cells.size(); ++cell)
        REQUIRE(norm(brick(cell) - brick(cell - 1)) == (cell % 6 == 0 ? 1 : 0));
}

TEST_CASE("Joining opposite sides leaves no boundary") {
    for (const Mesh& mesh : {sample_mesh("cube_periodic_41_ascii"), box_mesh({1, 1, 1}, {}, {1, 1, 1}),
                             box_mesh({3, 1, 2}, {5, 5, 5}, {6, 6, 6})}) {
        Tetrahedra cells(mesh);
        const auto join = [&](int a, int b) {
            return refusal([&] { cells.join_periodic(cells.faces_of(a), cells.faces_of(b)); });
        };
        CHECK_THAT(join(0, 2), ContainsSubstring("must be meshed alike"));
        CHECK_THAT(join(0, 0), ContainsSubstring("opposite sides"));
        CHECK((join(0, 1) + join(3, 2) + join(4, 5)).empty());
        CHECK(count_outer_faces(cells, 1) == 0);
        CHECK_THAT(join(0, 1), ContainsSubstring("already"));
    }
}

TEST_CASE("A curved cell is refused just when its Jacobian changes sign") {
    Random random(4);
    std::array<int, 2> verdicts{};
    for (int trial = 0; trial < 600; ++trial) {
        Mesh mesh = single_cell(2);
        for (std::size_t n = 4; n < 10; ++n) {
            for (double& coordinate : mesh.nodes[n]) coordinate += random.real(-0.2, 0.2);
        }
        const double least = least_jacobian(mesh);
        if (least > 0 && least < 0.01) continue;  // the lattice may have missed a dip
        CAPTURE(trial, least);
        REQUIRE(fault_in(mesh).empty() == (least > 0));
        ++verdicts[least > 0 ? 1 : 0];
        if (least > 0) check_locates(Tetrahedra(mesh), random, 40, 1e-8);
    }
    CHECK(std::ranges::min(verdicts) > 50);
}

TEST_CASE("A faulty mesh is refused, with the element at fault") {
    CHECK_THAT(fault_in(sample_mesh("cube_surface_only_41_ascii")), ContainsSubstring("no volume cells"));
    CHECK_THAT(fault_in(sample_mesh("beam_hex_41_ascii")), ContainsSubstring("hexahedra"));
    CHECK_THAT(fault_in(sample_mesh("mie_tangled_order2_41_ascii")),
               ContainsSubstring("element 2900 at") && ContainsSubstring("tangled"));

    const auto with_cell = [](Mesh mesh, const std::vector<Point>& more, const std::array<Index, 4>& nodes) {
        mesh.nodes.insert(mesh.nodes.end(), more.begin(), more.end());
        mesh.elements[3].nodes.insert(mesh.elements[3].nodes.end(), nodes.begin(), nodes.end());
        mesh.elements[3].tags.push_back(mesh.elements[3].tags.back() + 1);
        return mesh;
    };
    const Mesh one = single_cell(1);
    const Mesh two = with_cell(one, {{0, 0, -1}}, {0, 1, 2, 4});
    CHECK(fault_in(two).empty());
    CHECK_THAT(fault_in(with_cell(one, {{1, 1, 0}}, {0, 1, 2, 4})),
               ContainsSubstring("element 18 at (0.5, 0.5, 0) m is flat"));
    CHECK_THAT(fault_in(with_cell(one, {}, {3, 1, 2, 0})), ContainsSubstring("duplicates"));
    CHECK_THAT(fault_in(with_cell(one, {{0, 0, 2}}, {0, 1, 2, 4})), ContainsSubstring("one side"));
    CHECK_THAT(fault_in(with_cell(two, {{0, 0, 2}}, {0, 1, 2, 5})), ContainsSubstring("three cells"));
    CHECK_THAT(fault_in(with_cell(one, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {4, 5, 6, 7})),
               ContainsSubstring("without sharing nodes"));
    Mesh stray = two;
    stray.elements[2] = {Shape::triangle, 1, {1, 3, 4}, {5}};
    stray.groups = {{2, 9, "wall", {0}}};
    CHECK_THAT(fault_in(stray), ContainsSubstring("element 5 at (1, 0, 0) m, of surface group 'wall' (9), is no face"));
}
