// The meshes in tests/data/mesh, and the messages that faults give.
#pragma once

#include <fieldkiln/mesh/mesh.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>

namespace fieldkiln::test {

inline std::string mesh_path(const std::string& name) {
    return FIELDKILN_SOURCE_DIR "/tests/data/mesh/" + name + ".msh";
}
inline std::string mesh_bytes(const std::string& name) { return runtime::read_file(mesh_path(name)); }
inline mesh::Mesh sample_mesh(const std::string& name, double unit = 1) {
    return mesh::read_gmsh(mesh_path(name), unit);
}

/// The message of the InputError that `action` throws, or nothing.
template <class Action>
std::string refusal(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

}  // namespace fieldkiln::test
