#include <fieldkiln/driver/mesh_keys.hpp>

#include "mesh/samples.hpp"
#include "support/catch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::driver;
using test::refusal;

namespace {

io::Case parse(const std::string& groups, const std::string& mesh) {
    const auto schema = [](const std::string& /*module*/) {
        io::Schema keys = mesh_keys();
        keys.push_back({.path = "walls", .type = io::Type::groups});
        return keys;
    };
    return {"walls = " + groups + "\n[mesh]\n" + mesh, "a.toml", schema};
}

std::string file_key(const std::string& name) { return "file = '" + test::mesh_path(name) + "'\n"; }

constexpr const char* box = "unit = 'MM'\nbox = { cells = [1, 2, 3], size = [2, 4, 8], origin = [-1, 0, 8] }\n";

}  // namespace

TEST_CASE("A case's mesh is a file or a box, in its unit") {
    const mesh::Tetrahedra bricks = read_tetrahedra(parse("1", box));
    CHECK(bricks.size() == 36);
    CHECK(bricks.bounds() == std::array<mesh::Point, 2>{{{-1e-3, 0, 8e-3}, {1e-3, 4e-3, 16e-3}}});

    const io::Case input = parse("1", file_key("cube_41_binary") + "unit = 'nm'");
    CHECK(read_tetrahedra(input).bounds()[1] == mesh::Point{1e-9, 1e-9, 1e-9});
    CHECK(input.files().at(0).stored_name.ends_with(".msh"));
}

TEST_CASE("A fault of the mesh is reported at its key") {
    const auto fault = [](const std::string& keys) {
        return refusal([&] { return read_tetrahedra(parse("1", keys)); });
    };
    CHECK_THAT(fault(""), ContainsSubstring("mesh.file: missing"));
    CHECK_THAT(fault(file_key("cube_41_ascii") + box), ContainsSubstring("not both"));
    CHECK_THAT(fault(file_key("cube_surface_only_41_ascii")),
               ContainsSubstring("a.toml:3: mesh.file: the mesh has no volume cells"));
    CHECK_THAT(fault("box = { cells = [1000, 1000, 1000], size = [1, 1, 1] }"),
               ContainsSubstring("a.toml:3: mesh.box: the box would have 6e+09 tetrahedra"));
}

TEST_CASE("Groups are found by name or tag, within a dimension") {
    const std::vector<mesh::Group> groups{{2, 1, "all walls"}, {2, 7}, {2, 11, "xmin"}, {3, 1, "air"}};
    const auto find = [&](const char* list) { return find_groups(parse(list, box), "walls", groups, 2); };
    CHECK(find("['xmin', 7, 11, 'all walls']") == std::vector<std::size_t>{0, 1, 2});
    CHECK(find("1") == std::vector<std::size_t>{0});
    CHECK(refusal([&] { find("['xmn']"); }) ==
          "a.toml:1: walls: the mesh has no surface group 'xmn'; its surface groups are 'all walls' (1), 7, "
          "'xmin' (11); did you mean 'xmin'?");
    CHECK_THAT(refusal([&] { find("'air'"); }), ContainsSubstring("which is a volume group"));
    for (const char* list : {"[]", "[1.5]", "['']", "[[1]]"})
        CHECK_THAT(refusal([&] { find(list); }), ContainsSubstring("expected a list of the names or tags"));
}
