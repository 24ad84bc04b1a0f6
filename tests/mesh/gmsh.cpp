#include <boost/algorithm/string/replace.hpp>
#include <fieldkiln/mesh/tetrahedra.hpp>
#include <numeric>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

using namespace fieldkiln;
using namespace fieldkiln::mesh;
using namespace fieldkiln::test;

namespace {

/// Tag 0 stands for all elements of the dimension.
struct GroupFacts {
    int dimension;
    int tag;
    std::string name;
    std::size_t count;
    double measure;
};
using Facts = std::vector<GroupFacts>;

struct FileFacts {
    std::vector<std::string> files;
    std::size_t nodes;
    Facts groups;
};

Facts operator+(Facts a, const Facts& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

// As Gmsh 4.15.2 gives them.
std::vector<FileFacts> gmsh_facts() {
    const Facts sides{{2, 11, "xmin", 44, 1}, {2, 12, "xmax", 44, 1}, {2, 13, "ymin", 44, 1}, {2, 14, "ymax", 44, 1},
                      {2, 15, "zmin", 44, 1}, {2, 16, "zmax", 44, 1}, {2, 0, "", 264, 6}};
    const Facts cube = sides + Facts{{3, 1, "air", 387, 1}, {3, 0, "", 387, 1}};
    const Facts plate{{1, 11, "bottom", 25, 2}, {1, 13, "top", 25, 2}, {1, 12, "right", 13, 1}, {1, 14, "left", 13, 1}};
    const auto pipe = [](double area, double outer, double inner) {
        return Facts{{3, 1, "pipe", 216, area},  {2, 11, "bottom", 72, area}, {2, 12, "top", 72, area},
                     {2, 13, "y0", 18, 1},       {2, 15, "x0", 18, 1},        {2, 14, "outer", 36, outer},
                     {2, 16, "inner", 36, inner}};
    };
    // clang-format off
    return {
        {{"cube_41_ascii", "cube_41_binary", "cube_22_ascii", "cube_22_binary", "cube_sparse_tags_41_ascii",
          "cube_sparse_tags_41_binary", "cube_parametric_41_ascii", "cube_part3_41_ascii",
          "cube_part3_ghosts_41_binary", "cube_part3_22_ascii"}, 143, cube},
        {{"cube_nogroups_41_ascii", "cube_nogroups_22_ascii"}, 143,
         {{3, 0, "", 387, 1}, {2, 0, "", 264, 6}, {1, 0, "", 48, 12}, {0, 0, "", 8, 8}}},
        {{"cube_overlap_41_ascii", "cube_overlap_22_ascii"}, 143,
         cube + Facts{{3, 2, "whole domain", 387, 1}, {2, 1, "all walls", 264, 6}, {1, 30, "edge", 4, 1},
                      {0, 40, "", 1, 1}}},
        {{"cube_surface_only_41_ascii"}, 134, sides + Facts{{3, 1, "air", 0, 0}}},
        {{"cube_n2_41_ascii"}, 27, {{3, 1, "air", 48, 1}, {2, 2, "wall", 48, 6}}},
        {{"cube_n4_41_ascii"}, 125, {{3, 1, "air", 384, 1}, {2, 2, "wall", 192, 6}}},
        {{"cube_n8_41_ascii"}, 729, {{3, 1, "air", 3072, 1}, {2, 2, "wall", 768, 6}}},
        {{"cube_periodic_41_ascii"}, 143, sides + Facts{{3, 1, "air", 386, 1}}},
        {{"sphere_41_ascii"}, 158, {{3, 1, "air", 503, 4.005104599}, {2, 2, "wall", 254, 12.261822}}},
        {{"sphere_order2_41_ascii", "sphere_order2_22_binary"}, 945,
         {{3, 1, "air", 503, 4.187769139}, {2, 2, "wall", 254, 12.56434958}}},
        {{"waveguide_41_binary"}, 419,
         {{3, 1, "air", 1218, 2.322576e-5}, {2, 2, "wall", 672, 6.604e-3}, {2, 3, "port1", 38, 2.322576e-4},
          {2, 4, "port2", 38, 2.322576e-4}}},
        {{"two_material_41_ascii", "two_material_22_ascii"}, 176,
         {{3, 1, "air", 218, 0.0625}, {3, 2, "dielectric", 218, 0.0625}, {2, 11, "inlet", 14, 0.0625},
          {2, 12, "outlet", 14, 0.0625}, {2, 13, "interface", 14, 0.0625}, {2, 14, "x_sides", 152, 1},
          {2, 15, "y_sides", 152, 1}}},
        {{"mie_order2_41_ascii"}, 6230,
         {{3, 1, "scatterer", 320, 0.5233899872}, {3, 2, "total", 1091, 5.308610013}, {3, 3, "scattered", 1033, 11.744},
          {3, 4, "pml", 1689, 37.296}, {2, 11, "skin", 204, 3.140771217}, {2, 12, "tfsf", 264, 19.44},
          {2, 13, "pml_inner", 396, 40.56}, {2, 14, "outer", 708, 86.64}}},
        {{"plate_hole_41_ascii"}, 607, plate + Facts{{2, 1, "plate", 1106, 1.875142194}, {1, 15, "hole", 32, 1.254619396}}},
        {{"plate_hole_order2_41_binary"}, 2320,
         plate + Facts{{2, 1, "plate", 1106, 1.874336683}, {1, 15, "hole", 32, 1.256635122}}},
        {{"plate_hole_nogroups_22_ascii"}, 608,
         {{2, 0, "", 1106, 1.875142194}, {1, 0, "", 108, 7.254619396}, {0, 0, "", 9, 9}}},
        {{"beam_hex_41_ascii"}, 525,
         {{3, 1, "beam", 320, 10}, {2, 11, "clamped", 16, 1}, {2, 12, "tip", 16, 1}, {2, 13, "sides", 320, 40}}},
        {{"pipe_hex_22_ascii"}, 364, pipe(2.34947146, 3.139350203, 1.569675102)},
        {{"pipe_hex_order2_41_binary"}, 2275, pipe(2.35619305, 3.141591694, 1.570795847)},
    };
    // clang-format on
}

void check_facts(const Mesh& mesh, const Facts& facts) {
    CHECK(std::ssize(mesh.groups) == std::ranges::count_if(facts, &GroupFacts::tag));
    for (const GroupFacts& expected : facts) {
        CAPTURE(expected.dimension, expected.tag);
        Group group{expected.dimension};
        if (expected.tag == 0) group.elements.resize(mesh.elements[expected.dimension].size());
        std::iota(group.elements.begin(), group.elements.end(), 0);
        for (const Group& other : mesh.groups) {
            if (other.dimension == expected.dimension && other.tag == expected.tag) group = other;
        }
        CHECK(group.name == expected.name);
        CHECK(group.elements.size() == expected.count);
        CHECK(std::ranges::is_sorted(group.elements));
        CHECK_THAT(measure(mesh, group), WithinRel(expected.measure, 1e-8));
    }
}

constexpr const char* one_cell = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
4
1 0 0 0
2 1 0 0
3 0 1 0
4 0 0 1
$EndNodes
$Elements
1
7 4 2 1 1 1 2 3 4
$EndElements
)";

std::string fault_in(const std::string& bytes) {
    return refusal([&] { return parse_gmsh(bytes, "a.msh"); });
}

bool gives_position(const std::string& message) {
    return message.starts_with("a.msh: line ") || message.starts_with("a.msh: byte ");
}

const std::array forms{"cube_overlap_41_ascii", "cube_part3_ghosts_41_binary", "cube_overlap_22_ascii",
                       "cube_22_binary"};

}  // namespace

TEST_CASE("Every sample file gives Gmsh's own counts and measures") {
    for (const FileFacts& facts : gmsh_facts()) {
        for (const std::string& file : facts.files) {
            CAPTURE(file);
            const Mesh mesh = sample_mesh(file);
            CHECK(mesh.nodes.size() == facts.nodes);
            check_facts(mesh, facts.groups);
        }
    }
}

TEST_CASE("A box has the measures and groups of its sides, and a unit scales a file") {
    check_facts(box_mesh({1, 2, 3}, {-1, 0, 1}, {1, 3, 6}), {{3, 1, "box", 36, 30},
                                                             {2, 11, "xmin", 12, 15},
                                                             {2, 12, "xmax", 12, 15},
                                                             {2, 13, "ymin", 6, 10},
                                                             {2, 14, "ymax", 6, 10},
                                                             {2, 15, "zmin", 4, 6},
                                                             {2, 16, "zmax", 4, 6}});
    check_facts(sample_mesh("cube_n2_41_ascii", 1e-3), {{3, 1, "air", 48, 1e-9}, {2, 2, "wall", 48, 6e-6}});
    CHECK_THAT(refusal([] { return box_mesh({1UL << 32, 1UL << 32, 1}, {}, {1, 1, 1}); }), ContainsSubstring("limit"));
    CHECK_THAT(refusal([] { return box_mesh({1, 1, 1}, {}, {1, 0, 1}); }), ContainsSubstring("positive"));
}

TEST_CASE("Line ends, blanks, a byte order mark and unknown sections change nothing") {
    const std::string clean = mesh_bytes(GENERATE("cube_overlap_41_ascii", "cube_overlap_22_ascii"));
    const Mesh expected = parse_gmsh(clean, "a.msh");
    const auto with = [&](const char* from, const char* to) { return boost::replace_all_copy(clean, from, to); };
    for (const std::string& bytes :
         {with("\n", "\r\n"), with("\n", "\r"), with("\n", " \t\n\n "), "\xEF\xBB\xBF" + clean,
          clean.substr(0, clean.size() - 1), with("$Nodes", "$Notes\n$Elements 1\n$EndNotes\n$Nodes")}) {
        const Mesh mesh = parse_gmsh(bytes, "a.msh");
        CHECK(mesh.nodes == expected.nodes);
        CHECK(mesh.elements[3].nodes == expected.elements[3].nodes);
        CHECK(std::ranges::equal(mesh.groups, expected.groups, {}, &Group::name, &Group::name));
    }
}

TEST_CASE("The topology that Gmsh can add to a file of version 2.2 is passed over") {
    const std::string clean = mesh_bytes("cube_overlap_22_ascii");
    const std::string topology = "$Entities\n1 1 0 0\n1 0\n1 2 1 -1 0\n$EndEntities\n$Nodes";
    CHECK(parse_gmsh(boost::replace_all_copy(clean, "$Nodes", topology), "a.msh").nodes ==
          parse_gmsh(clean, "a.msh").nodes);
}

TEST_CASE("A fault is named, with its line") {
    const std::vector<std::array<const char*, 3>> faults{
        {"2.2 0", "4 0", "line 2: MSH 4.0 is not supported"},
        {"$MeshFormat", "$NOD", "line 1: MSH 1 is not supported"},
        {"$MeshFormat", "Point(1) = {0, 0, 0};", "line 1: expected a Gmsh mesh"},
        {"$MeshFormat", "\xFF\xFE$", "UTF-16"},
        {"\n4\n", "\n4000000000000\n", "line 5: the rest of the file is too short for 4000000000000"},
        {"\n4\n", "\n3\n", "line 9: expected $EndNodes"},
        {"2 1 0 0", "2 nan 0 0", "line 7: a coordinate is nan"},
        {"2 1 0 0", "2 1,5 0 0", "line 7: expected a coordinate, got '1,5 0 0'"},
        {"2 1 0 0", "1 1 0 0", "line 7: node 1 is defined twice"},
        {"2 3 4\n", "2 3 9\n", "line 13: an element uses node 9"},
        {"2 3 4\n", "2 3 4 1\n", "line 13: expected the end of the line"},
        {"7 4", "7 6", "line 13: element type 6: prisms"},
        {"7 4", "7 7", "pyramids"},
        {"7 4", "7 17", "SecondOrderIncomplete"},
        {"7 4", "7 29", "orders above 2"},
        {"1\n7 4", "2\n6 5 0 1 2 3 4 1 2 3 4\n7 4", "line 14: the mesh mixes hexahedra and tetrahedra"},
        {"1\n7 4", "2\n6 11 0 1 2 3 4 1 2 3 4 1 2\n7 4", "first and second order"},
    };
    CHECK(fault_in(one_cell).empty());
    for (const auto& [from, to, message] : faults)
        CHECK_THAT(fault_in(boost::replace_first_copy(std::string(one_cell), from, to)), ContainsSubstring(message));
    std::string swapped = mesh_bytes("cube_41_binary");
    std::swap(swapped[20], swapped[23]);
    CHECK_THAT(fault_in(swapped), ContainsSubstring("byte 20: the file has the other byte order"));
}

TEST_CASE("A file cut short anywhere in its mesh is refused, with a position") {
    Random random(1);
    for (const char* form : forms) {
        const std::string bytes = mesh_bytes(form);
        const std::size_t needed = bytes.find("$EndElements") + 12;
        for (std::size_t trial = 0; trial < 400; ++trial) {
            const std::size_t size = trial < 60    ? trial
                                     : trial < 120 ? needed + 59 - trial
                                                   : random.integer(0, needed - 1);
            CAPTURE(form, size);
            REQUIRE(gives_position(fault_in(bytes.substr(0, size))));
        }
    }
}

TEST_CASE("A damaged file is refused, or still gives all its cells") {
    Random random(2);
    for (const char* form : forms) {
        const std::string clean = mesh_bytes(form);
        for (int trial = 0; trial < 400; ++trial) {
            std::string bytes = clean;
            const std::size_t at = random.integer(0, trial % 2 == 0 ? 5000 : bytes.size() - 1);
            bytes[at] = static_cast<char>(random.coin() ? random.integer(0, 255) : random.integer('0', '9'));
            CAPTURE(form, at);
            if (const std::string message = fault_in(bytes); !message.empty()) {
                REQUIRE(gives_position(message));
                continue;
            }
            std::size_t cells = 0;
            const std::string message = refusal([&] { cells = Tetrahedra(parse_gmsh(bytes, "a.msh")).size(); });
            REQUIRE((cells == 387 || message.starts_with("element ")));
        }
    }
}
