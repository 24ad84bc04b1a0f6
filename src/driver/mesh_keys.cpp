#include <fieldkiln/driver/mesh_keys.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <fieldkiln/runtime/text.hpp>
#include <set>

namespace fieldkiln::driver {
namespace {

using io::Bound;
using io::Type;

constexpr std::array<std::string_view, 5> unit_names{"m", "cm", "mm", "um", "nm"};
constexpr std::array<double, 5> unit_metres{1, 1e-2, 1e-3, 1e-6, 1e-9};
constexpr std::array<const char*, 4> group_kinds{"point", "curve", "surface", "volume"};

/// Blames the mesh's key for an InputError in `make`.
template <class Make>
auto at_mesh_key(const io::Case& input, Make make) {
    try {
        return make();
    } catch (const InputError& error) {
        input.fail(input.has("mesh.file") ? "mesh.file" : "mesh.box", error.what());
    }
}

mesh::Mesh read_box(const io::Case& input) {
    const std::vector<double> cells = input.numbers("mesh.box.cells");
    const std::vector<double> size = input.numbers("mesh.box.size");
    const std::vector<double> origin = input.numbers("mesh.box.origin");
    std::array<std::size_t, 3> bricks{};
    mesh::Point low{};
    mesh::Point high{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        bricks[axis] = static_cast<std::size_t>(cells[axis]);
        low[axis] = origin[axis] * mesh_unit(input);
        high[axis] = (origin[axis] + size[axis]) * mesh_unit(input);
    }
    return mesh::box_mesh(bricks, low, high);
}

bool is_called(const mesh::Group& group, const io::GroupName& name) {
    const auto* text = std::get_if<std::string>(&name);
    return text != nullptr ? group.name == *text : group.tag == std::get<std::int64_t>(name);
}

std::string no_such_group(const io::GroupName& name, const std::vector<mesh::Group>& groups, int dimension) {
    constexpr std::size_t max_listed = 30;
    std::vector<std::string> names;
    std::vector<std::string> listed;
    for (const mesh::Group& group : groups) {
        if (group.dimension != dimension) continue;
        if (!group.name.empty()) names.push_back(group.name);
        listed.push_back(group.name.empty() ? std::to_string(group.tag)
                                            : fmt::format("'{}' ({})", group.name, group.tag));
    }
    if (listed.size() > max_listed) {
        listed[max_listed] = fmt::format("and {} more", listed.size() - max_listed);
        listed.resize(max_listed + 1);
    }
    const auto* text = std::get_if<std::string>(&name);
    const std::string shown = text != nullptr ? "'" + *text + "'" : std::to_string(std::get<std::int64_t>(name));
    std::string message = fmt::format("the mesh has no {} group {}", group_kinds[dimension], shown);
    const auto elsewhere =
        std::ranges::find_if(groups, [&](const mesh::Group& group) { return is_called(group, name); });
    if (elsewhere != groups.end()) message += fmt::format(", which is a {} group", group_kinds[elsewhere->dimension]);
    message += listed.empty() ? fmt::format("; no {} of it is in a group (MSH 2.2 loses groups under Mesh.SaveAll)",
                                            group_kinds[dimension])
                              : fmt::format("; its {} groups are {}", group_kinds[dimension], fmt::join(listed, ", "));
    return text != nullptr ? message + runtime::did_you_mean(*text, names) : message;
}

}  // namespace

io::Schema mesh_keys() {
    return {
        {.path = "mesh", .type = Type::table, .required = true, .doc = "A mesh from Gmsh, or a built-in box."},
        {.path = "mesh.file",
         .type = Type::file,
         .extension = "msh",
         .required = true,
         .alternatives = {"box"},
         .doc = "A Gmsh file: MSH 2.2 or 4.1, text or binary, of first or second order."},
        {.path = "mesh.unit",
         .type = Type::choice,
         .choices = {unit_names.begin(), unit_names.end()},
         .fallback = "\"m\"",
         .doc = "The unit of length of the mesh, and of every position in the case."},
        {.path = "mesh.box",
         .type = Type::table,
         .alternatives = {"file"},
         .doc = "In place of `file`, a box of equal bricks, each cut into six tetrahedra. Its volume group is box, and "
                "its surface groups are xmin, xmax, ymin, ymax, zmin and zmax."},
        {.path = "mesh.box.cells",
         .type = Type::integer,
         .shape = {3},
         .bound = Bound::positive,
         .required = true,
         .doc = "The number of bricks along x, y and z."},
        {.path = "mesh.box.size",
         .shape = {3},
         .bound = Bound::positive,
         .unit = "the mesh's unit",
         .required = true,
         .doc = "The edges of the whole box."},
        {.path = "mesh.box.origin",
         .shape = {3},
         .unit = "the mesh's unit",
         .fallback = "[0, 0, 0]",
         .doc = "The lowest corner of the box."},
    };
}

double mesh_unit(const io::Case& input) {
    return unit_metres.at(std::ranges::find(unit_names, input.choice("mesh.unit")) - unit_names.begin());
}

mesh::Mesh read_mesh(const io::Case& input) {
    return at_mesh_key(input, [&] {
        if (!input.has("mesh.file")) return read_box(input);
        const io::InputFile& file = input.file("mesh.file");
        return mesh::parse_gmsh(file.bytes, file.given, mesh_unit(input));
    });
}

mesh::Tetrahedra read_tetrahedra(const io::Case& input) {
    mesh::Mesh read = read_mesh(input);
    return at_mesh_key(input, [&] { return mesh::Tetrahedra(std::move(read)); });
}

std::vector<std::size_t> find_groups(const io::Case& input, const std::string& key,
                                     const std::vector<mesh::Group>& groups, int dimension) {
    std::set<std::size_t> found;
    for (const io::GroupName& name : input.groups(key)) {
        bool known = false;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (groups[i].dimension != dimension || !is_called(groups[i], name)) continue;
            found.insert(i);
            known = true;
        }
        if (!known) input.fail(key, no_such_group(name, groups, dimension));
    }
    return {found.begin(), found.end()};
}

}  // namespace fieldkiln::driver
