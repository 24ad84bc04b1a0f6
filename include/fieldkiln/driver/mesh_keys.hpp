// [mesh], and the keys that name its groups, for the modules that work on a mesh.
#pragma once

#include <fieldkiln/io/case.hpp>
#include <fieldkiln/mesh/tetrahedra.hpp>

namespace fieldkiln::driver {

[[nodiscard]] io::Schema mesh_keys();

/// The mesh's unit of length in metres. A case gives its positions in that unit too.
[[nodiscard]] double mesh_unit(const io::Case& input);

/// In metres. A fault of the mesh is an InputError at its key.
[[nodiscard]] mesh::Mesh read_mesh(const io::Case& input);
[[nodiscard]] mesh::Tetrahedra read_tetrahedra(const io::Case& input);

/// The places in `groups`, ascending, of those of `dimension` that `key`, of type io::Type::groups, lists.
/// Throws InputError at the key for a name or tag that none has.
[[nodiscard]] std::vector<std::size_t> find_groups(const io::Case& input, const std::string& key,
                                                   const std::vector<mesh::Group>& groups, int dimension);

}  // namespace fieldkiln::driver
