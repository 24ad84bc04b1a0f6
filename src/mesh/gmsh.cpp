// The sections of an MSH file.
#include <fmt/core.h>

#include <fieldkiln/runtime/files.hpp>

#include "gmsh_reader.hpp"

namespace fieldkiln::mesh {
namespace {

constexpr const char* save_again = "save it from Gmsh with '-format msh41'";

/// Returns the major version.
int read_format(Scanner& in) {
    const auto version = in.text<double>("a version");
    if (version != 4.1 && !(version >= 2 && version <= 2.2))
        in.fail(fmt::format("MSH {:.1f} is not supported, only 2.2 and 4.1; {}", version, save_again));
    const int encoding = in.text<int>("0 for text or 1 for binary");
    if (encoding != 0 && encoding != 1) in.unexpected("0 for text or 1 for binary");
    const int width = in.text<int>("the size of a number");
    if (encoding == 1 && width != 8)
        in.fail(fmt::format("binary numbers of {} bytes are not supported; save the mesh as text", width));
    in.end_line();
    if (encoding == 1) {
        in.start_binary();
        const int one = in.next<int>("the number 1");
        if (one == 1 << 24) in.fail("the file has the other byte order; save the mesh as text");
        if (one != 1) in.unexpected("the number 1 in binary");
    }
    return static_cast<int>(version);
}

/// This section is text in binary files too.
void read_names(Scanner& in, MeshBuilder& builder) {
    for (auto left = in.text<std::size_t>("the number of names"); left > 0; --left) {
        const int dimension = in.text<int>("a group's dimension");
        Group& group = builder.group(dimension, in.text<int>("a group's tag"));
        const std::string_view name = in.line();
        if (name.size() < 2 || name.front() != '"' || name.back() != '"') in.unexpected("a name in quotes");
        group.name = name.substr(1, name.size() - 2);
    }
}

class FileReader {
public:
    FileReader(std::string_view bytes, const std::string& name, double unit) : in_(bytes, name), builder_(in_, unit) {}

    Mesh read() && {
        for (std::string_view heading = in_.line(); !heading.empty(); heading = in_.line()) {
            if (heading == "$NOD") in_.fail(fmt::format("MSH 1 is not supported, only 2.2 and 4.1; {}", save_again));
            if (version_ == 0 && heading != "$MeshFormat" && heading != "$Comments")
                in_.unexpected("a Gmsh mesh, starting with $MeshFormat");
            if (!heading.starts_with('$') || heading.starts_with("$End")) in_.unexpected("the start of a section");
            const std::string end = fmt::format("$End{}", heading.substr(1));
            if (!read_section(heading.substr(1))) in_.skip_to(end);
            if (in_.line() != end) in_.unexpected(end);
        }
        if (!has_elements_) in_.unexpected(version_ == 0 ? "$MeshFormat" : "$Elements");
        Mesh mesh = std::move(builder_).finish();
        if (version_ == 2) merge_repeated_elements(mesh);
        return mesh;
    }

private:
    /// False for a section that says nothing of the mesh.
    bool read_section(std::string_view name) {
        if (name == "MeshFormat") {
            version_ = read_format(in_);
        } else if (name == "PhysicalNames") {
            read_names(in_, builder_);
        } else if (version_ != 2 && (name == "Entities" || name == "PartitionedEntities")) {
            if (has_elements_) in_.fail("the entities must come before the elements");
            read_entities_4(in_, builder_, name != "Entities", entities_);
        } else if (name == "Nodes") {
            version_ == 2 ? read_nodes_2(in_, builder_) : read_nodes_4(in_, builder_);
        } else if (name == "ParametricNodes") {
            in_.fail(fmt::format("MSH 2.2 with parametric nodes is not supported; {}", save_again));
        } else if (name == "Elements") {
            version_ == 2 ? read_elements_2(in_, builder_) : read_elements_4(in_, builder_, entities_);
            has_elements_ = true;
        } else {
            return false;
        }
        return true;
    }

    Scanner in_;
    MeshBuilder builder_;
    Entities entities_;
    int version_ = 0;
    bool has_elements_ = false;
};

}  // namespace

Mesh parse_gmsh(std::string_view bytes, const std::string& name, double unit) {
    return FileReader(bytes, name, unit).read();
}

Mesh read_gmsh(const std::filesystem::path& file, double unit) {
    return parse_gmsh(runtime::read_file(file), file.string(), unit);
}

}  // namespace fieldkiln::mesh
