#include <fieldkiln/llg/magnetisation.hpp>

#include <algorithm>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::llg {
namespace {

/// Goes through a slab in runs of whole planes, each of which moves in one transfer per component.
template <class Real>
class Block {
public:
    explicit Block(const Layout& layout) : layout_(layout) {}

    /// Moves on to the next run, or to the first; false after the last.
    bool next() {
        // Enough for a fast transfer, and for a transposition to use whole cache lines.
        const std::size_t planes = std::max<std::size_t>((std::size_t{1} << 19) / layout_.plane_values(), 1);
        first_ = end_;
        end_ = std::min(first_ + planes, layout_.owned[2]);
        for (auto& component : values) component.resize((end_ - first_) * layout_.plane_values());
        return first_ < end_;
    }

    [[nodiscard]] std::size_t device_offset() const { return (first_ + layout_.ghosts) * layout_.plane_values(); }

    /// Calls `move(staged value, index on the host)` for every value. Systems lie `system_stride` apart on the host.
    template <class Move>
    void for_each(std::size_t system_stride, Move move) {
        std::array<std::size_t, 3> stride{3, 3, 3};
        for (std::size_t a = 0; a < 3; ++a) {
            for (std::size_t b = 0; b < 3; ++b) stride[a] *= layout_.axes[b] < layout_.axes[a] ? layout_.owned[b] : 1;
        }
        std::size_t staged = 0;
        for (std::size_t k = first_; k < end_; ++k) {
            for (std::size_t system = 0; system < layout_.systems; ++system) {
                for (std::size_t j = 0; j < layout_.owned[1]; ++j) {
                    std::size_t host = system * system_stride + k * stride[2] + j * stride[1];
                    for (std::size_t i = 0; i < layout_.owned[0]; ++i, ++staged, host += stride[0]) {
                        move(values[0][staged], host);
                        move(values[1][staged], host + 1);
                        move(values[2][staged], host + 2);
                    }
                }
            }
        }
    }

    std::array<std::vector<Real>, 3> values;

private:
    const Layout& layout_;
    std::size_t first_ = 0;
    std::size_t end_ = 0;
};

}  // namespace

template <std::floating_point Real>
Magnetisation<Real>::Magnetisation(runtime::Device& device, const Layout& layout)
    : layout_(layout),
      components_{{{device, "mx", layout.stored_values() * (layout.joined ? 3 : 1)},
                   {device, "my", layout.joined ? 0 : layout.stored_values()},
                   {device, "mz", layout.joined ? 0 : layout.stored_values()}}} {
    fill({1, 0, 0});
}

template <std::floating_point Real>
void Magnetisation<Real>::fill(const Vector& m) {
    for (std::size_t c = 0; c < 3; ++c)
        components_[buffer_of(c)].fill(static_cast<Real>(m[c]), start_of(c), layout_.stored_values());
}

template <std::floating_point Real>
void Magnetisation<Real>::upload(std::span<const Real> values) {
    const std::size_t per_system = 3 * layout_.owned_values() / layout_.systems;
    if (values.size() != per_system && values.size() != per_system * layout_.systems) {
        throw InputError("a magnetisation needs three values for each cell, of one system or of all");
    }
    for (Block<Real> block(layout_); block.next();) {
        block.for_each(values.size() == per_system ? 0 : per_system,
                       [&](Real& staged, std::size_t host) { staged = values[host]; });
        for (std::size_t c = 0; c < 3; ++c)
            components_[buffer_of(c)].upload(block.values[c], start_of(c) + block.device_offset());
    }
}

template <std::floating_point Real>
std::vector<Real> Magnetisation<Real>::download() const {
    std::vector<Real> values(3 * layout_.owned_values());
    for (Block<Real> block(layout_); block.next();) {
        for (std::size_t c = 0; c < 3; ++c)
            components_[buffer_of(c)].download(block.values[c], start_of(c) + block.device_offset());
        block.for_each(values.size() / layout_.systems, [&](Real staged, std::size_t host) { values[host] = staged; });
    }
    return values;
}

template <std::floating_point Real>
void Magnetisation<Real>::copy_plane(const Magnetisation& source, std::ptrdiff_t source_plane, std::ptrdiff_t plane) {
    const auto offset = [](const Layout& layout, std::ptrdiff_t k) {
        return static_cast<std::size_t>(k + static_cast<std::ptrdiff_t>(layout.ghosts)) * layout.plane_values();
    };
    for (std::size_t c = 0; c < 3; ++c) {
        components_[buffer_of(c)].copy_from(source[source.buffer_of(c)],
                                            source.start_of(c) + offset(source.layout_, source_plane),
                                            start_of(c) + offset(layout_, plane), layout_.plane_values());
    }
}

template class Magnetisation<float>;
template class Magnetisation<double>;

}  // namespace fieldkiln::llg
