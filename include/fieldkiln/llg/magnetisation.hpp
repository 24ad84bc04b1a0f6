#pragma once

#include <fieldkiln/llg/layout.hpp>
#include <fieldkiln/runtime/buffer.hpp>

namespace fieldkiln::llg {

/// The unit vectors of one slab on the device.
///
/// On the host they are always [system][z][y][x][component] over the slab's own cells, whatever the storage order.
template <std::floating_point Real>
class Magnetisation {
public:
    Magnetisation(runtime::Device& device, const Layout& layout);

    void fill(const Vector& m);
    /// `values` holds every system, or one that all of them take.
    void upload(std::span<const Real> values);
    [[nodiscard]] std::vector<Real> download() const;

    /// Copies a plane of another slab. Planes count from each slab's first owned one, so ghosts lie outside 0 .. n - 1.
    void copy_plane(const Magnetisation& source, std::ptrdiff_t source_plane, std::ptrdiff_t plane);

    /// The three buffers that kernels take. In a joined layout the first holds everything.
    [[nodiscard]] runtime::Buffer<Real>& operator[](std::size_t component) { return components_[component]; }
    [[nodiscard]] const runtime::Buffer<Real>& operator[](std::size_t component) const {
        return components_[component];
    }

private:
    [[nodiscard]] std::size_t buffer_of(std::size_t component) const { return layout_.joined ? 0 : component; }
    [[nodiscard]] std::size_t start_of(std::size_t component) const {
        return layout_.joined ? component * layout_.stored_values() : 0;
    }

    Layout layout_;
    std::array<runtime::Buffer<Real>, 3> components_;
};

}  // namespace fieldkiln::llg
