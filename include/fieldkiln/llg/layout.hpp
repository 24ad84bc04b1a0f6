// How a grid is stored on a device and shared out among work-groups. Results do not depend on it.
#pragma once

#include <fieldkiln/llg/model.hpp>
#include <fieldkiln/runtime/device_info.hpp>
#include <optional>

namespace fieldkiln::llg {

/// One of `count` nearly equal parts, cut across the slowest storage axis.
struct Slab {
    std::size_t index = 0;
    std::size_t count = 1;
};

/// What a caller may fix instead of leaving it to `plan_layout`.
struct LayoutChoices {
    Slab slab;
    std::optional<std::array<std::size_t, 3>> axes;
    std::optional<std::array<std::size_t, 3>> tile;
    std::size_t lines = 1;  ///< goes with `tile`
    std::optional<bool> joined;
};

/// Arrays of three are by storage axis, fastest first. See grid.cl and tile.cl.
struct Layout {
    std::array<std::size_t, 3> axes{};   ///< which of x, y and z each storage axis is
    std::array<std::size_t, 3> owned{};  ///< cells in this slab
    std::array<bool, 3> coupled{};
    std::size_t first_plane = 0;  ///< of this slab, in the whole grid
    std::size_t ghosts = 0;       ///< planes on either side of it
    std::size_t systems = 1;
    /// Whether the three components share one buffer. Each buffer adds to the cost of a launch, which bounds the speed
    /// of a small grid; a large one needs three to get past a driver's limit on the size of one.
    bool joined = false;
    std::array<std::size_t, 3> tile{};  ///< cells that one group owns
    std::size_t group_size = 1;
    std::size_t lines = 1;  ///< of a tile, per GPU work-item
    std::size_t lanes = 1;  ///< cells in a CPU's vector

    /// The storage axis that x, y or z is.
    [[nodiscard]] std::size_t storage_axis(std::size_t axis) const {
        return axes[0] == axis ? 0 : axes[1] == axis ? 1 : 2;
    }
    /// Groups per system.
    [[nodiscard]] std::size_t parts() const;
    /// Values of one component in one plane of all systems.
    [[nodiscard]] std::size_t plane_values() const { return owned[0] * owned[1] * systems; }
    [[nodiscard]] std::size_t owned_values() const { return plane_values() * owned[2]; }
    [[nodiscard]] std::size_t stored_values() const { return plane_values() * (owned[2] + 2 * ghosts); }
};

/// Picks the storage order and the tile that a cost model of the device finds fastest.
[[nodiscard]] Layout plan_layout(const Model& model, const runtime::DeviceInfo& device, runtime::Precision precision,
                                 const LayoutChoices& choices = {});

}  // namespace fieldkiln::llg
