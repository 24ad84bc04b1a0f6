#include <fieldkiln/llg/layout.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/numerics/lanes.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/kernel.hpp>
#include <limits>

#include "step_program.hpp"

namespace fieldkiln::llg {
namespace {

using runtime::ceil_div;
using runtime::round_up;
using Sizes = std::array<std::size_t, 3>;

constexpr std::size_t warp = 32;
constexpr std::size_t largest_gpu_tile = 512;  // cells of a plane, rim included
constexpr double does_not_fit = std::numeric_limits<double>::infinity();

double as_double(std::size_t count) { return static_cast<double>(count); }

/// Long rows fill vectors and long marches pay off their start, so the shortest axis goes in the middle. On a GPU a
/// cross-section that one group can hold needs no rim at all: there the longest axis is the one to march along.
Sizes storage_order(const Grid& grid, const runtime::DeviceInfo& device) {
    // Where every axis is long enough for its place, the host is spared a transposition.
    if (grid.cells[0] >= 256 && std::ranges::min(grid.cells) >= 64) return {0, 1, 2};
    Sizes by_length{0, 2, 1};
    std::ranges::stable_sort(by_length, std::greater{}, [&](std::size_t axis) { return grid.cells[axis]; });
    const auto [longest, middle, shortest] = by_length;
    const std::size_t section = grid.cells[middle] * grid.cells[shortest];
    if (device.gpu && section >= 4 * warp && section <= largest_gpu_tile && grid.cells[longest] > grid.cells[middle]) {
        return {middle, shortest, longest};
    }
    return {longest, shortest, middle};
}

/// The sizes that tile.cl derives from a tile.
struct Shape {
    explicit Shape(const Layout& layout) {
        for (std::size_t a = 0; a < 3; ++a) {
            rim[a] = layout.coupled[a] && (a == 2 || layout.tile[a] < layout.owned[a]) ? 1 : 0;
            predicted[a] = layout.tile[a] + 2 * rim[a];
        }
    }
    Sizes rim{};
    Sizes predicted{};
};

std::size_t gpu_group(const Layout& layout, const runtime::DeviceInfo& device) {
    const Shape shape(layout);
    const std::size_t items = shape.predicted[0] * ceil_div(shape.predicted[1], layout.lines);
    return std::max(items, std::min(round_up(items, warp), device.max_group));
}

/// Relative time of a step: cells that the busiest compute unit works through. The factors are from an H100.
double gpu_cost(const Layout& layout, const runtime::DeviceInfo& device, runtime::Precision precision) {
    const Shape shape(layout);
    const std::size_t group = gpu_group(layout, device);
    const std::size_t slots =
        (shape.predicted[0] + 2 * shape.rim[0]) * (round_up(shape.predicted[1], layout.lines) + 2 * shape.rim[1]);
    const std::size_t local_values = std::max(3 * (staged_planes(device) + 2) * slots, sum_count * group);
    const std::size_t cells = group * layout.lines;
    if (group > device.max_group || cells > largest_gpu_tile ||
        local_values * runtime::size_of(precision) + 256 > device.local_memory) {
        return does_not_fit;
    }
    // Registers decide how many groups share a unit. With too few of them, latency sets the pace.
    const std::size_t capacity = runtime::quirks::registers_per_group / registers_per_line(precision);
    const std::size_t resident = capacity / cells;
    const std::size_t per_unit = ceil_div(layout.parts() * layout.systems, device.compute_units);
    const auto wave = [&](std::size_t groups) {
        return groups == 0 ? 0 : std::hypot(as_double(groups * cells), 0.4 * as_double(capacity));
    };
    const double turns = as_double(shape.predicted[2]) + 2;
    // Rows that are short or that straddle warps waste cache lines and local-memory banks.
    const double ragged =
        shape.rim[0] == 0 ? 1 : 1 + 2 / as_double(layout.tile[0]) + (shape.predicted[0] % 16 != 0 ? 0.08 : 0);
    // Two lines share their addressing, which pays once there is enough work to hide their longer latency.
    const double sharing = layout.lines == 1 ? 1 : (per_unit > 1 ? 0.9 : 1.1);
    return (as_double(per_unit / resident) * wave(resident) + wave(per_unit % resident)) * turns * ragged * sharing;
}

/// Relative time of a step: vectors swept by the busiest core.
double cpu_cost(const Layout& layout, const runtime::DeviceInfo& device, runtime::Precision precision) {
    constexpr std::size_t cache_bytes = 320 << 10;  // most of a small second-level cache
    const Shape shape(layout);
    const std::size_t padded = round_up(shape.predicted[0], layout.lanes);
    const std::size_t pitch = padded + std::max<std::size_t>(layout.lanes, 2);
    // Eight planes of vectors and one of random words, as in step_cpu.cl.
    const std::size_t bytes =
        (shape.predicted[1] + 2 * shape.rim[1] + 1) * pitch * (24 * runtime::size_of(precision) + 16);
    // Rows stay short, since each is summed without compensation.
    if (bytes + 256 > std::min(device.local_memory, cache_bytes) || padded > 128 * layout.lanes) return does_not_fit;
    const double row = as_double(padded / layout.lanes) + 0.5 + as_double(2 * shape.rim[0]);
    const double plane = row * as_double(shape.predicted[1]);
    const std::size_t per_core = ceil_div(layout.parts() * layout.systems, device.compute_units);
    // Cores never run quite alike, so a few tiles for each balance better than one.
    return (as_double(per_core) + 0.1) * (plane * (as_double(shape.predicted[2]) + 0.5) + 10);
}

/// Gives `layout` a tile, and as many of `lanes` as its narrowest instance can fill.
void set_tile(Layout& layout, const Sizes& tile, std::size_t lanes) {
    layout.tile = tile;
    layout.lanes = std::min(lanes, std::bit_floor((layout.owned[0] - 1) % tile[0] + 1));
}

/// The tile lengths worth trying for an axis of n cells: the even cuts, and rows that fill warps or vectors.
std::vector<std::size_t> tile_lengths(std::size_t n, std::size_t longest) {
    std::vector<std::size_t> lengths;
    for (std::size_t length = 1; length <= std::min(n, longest); ++length) {
        if (ceil_div(n, ceil_div(n, length)) == length || (length + 2) % 16 == 0) lengths.push_back(length);
    }
    return lengths;
}

Layout with_best_tile(Layout layout, const runtime::DeviceInfo& device, runtime::Precision precision) {
    const auto cost = device.gpu ? gpu_cost : cpu_cost;
    const auto all_columns = tile_lengths(layout.owned[0], device.gpu ? largest_gpu_tile : 2048);
    const auto all_rows = tile_lengths(layout.owned[1], largest_gpu_tile);
    // A GPU work-item sums its march without compensation.
    const auto marches = tile_lengths(layout.owned[2], device.gpu ? 160 : 1024);
    const std::size_t most_lines = device.gpu && layout.coupled[1] && precision == runtime::Precision::float32 ? 2 : 1;
    const std::size_t lanes = layout.lanes;
    Layout best;
    double lowest = does_not_fit;
    for (layout.lines = 1; layout.lines <= most_lines; ++layout.lines) {
        for (const std::size_t columns : all_columns) {
            for (const std::size_t rows : all_rows) {
                for (const std::size_t planes : marches) {
                    set_tile(layout, {columns, rows, planes}, lanes);
                    const double time = cost(layout, device, precision);
                    if (time == does_not_fit) break;
                    if (time < lowest) std::tie(lowest, best) = std::pair(time, layout);
                }
            }
        }
    }
    if (lowest == does_not_fit) {
        throw InputError(fmt::format("{} has too little local memory for the step kernel", runtime::describe(device)));
    }
    return best;
}

}  // namespace

std::size_t Layout::parts() const {
    return ceil_div(owned[0], tile[0]) * ceil_div(owned[1], tile[1]) * ceil_div(owned[2], tile[2]);
}

Layout plan_layout(const Model& model, const runtime::DeviceInfo& device, runtime::Precision precision,
                   const LayoutChoices& choices) {
    validate(model);
    // A device whose groups are too small to hold a tile with its rim gets the CPU's loop, which needs one work-item.
    runtime::DeviceInfo target = device;
    target.gpu = device.gpu && device.max_group >= warp / 2;

    Layout layout{.axes = choices.axes.value_or(storage_order(model.grid, target)), .systems = model.systems()};
    for (std::size_t a = 0; a < 3; ++a) {
        layout.owned[a] = model.grid.cells[layout.axes[a]];
        layout.coupled[a] = model.coupled(layout.axes[a]);
    }
    const auto [index, count] = choices.slab;
    const std::size_t planes = layout.owned[2];
    if (index >= count || count > planes) {
        throw InputError(fmt::format("there is no slab {} of {} in a grid of {} planes", index, count, planes));
    }
    layout.first_plane = planes * index / count;
    layout.owned[2] = planes * (index + 1) / count - layout.first_plane;
    layout.ghosts = count > 1 ? 2 : 0;
    layout.joined = choices.joined.value_or(layout.stored_values() <= std::size_t{1} << 20);
    layout.lanes = numerics::preferred_lanes(device);
    // Noise is drawn in floats and wants full vectors of them; without it, doubles do better in one register.
    if (precision == runtime::Precision::float64 && model.hottest() == 0) layout.lanes = ceil_div(layout.lanes, 2);

    if (choices.tile) {
        Sizes tile{};
        for (std::size_t a = 0; a < 3; ++a) tile[a] = std::clamp<std::size_t>((*choices.tile)[a], 1, layout.owned[a]);
        set_tile(layout, tile, layout.lanes);
        layout.lines = choices.lines;
    } else {
        layout = with_best_tile(layout, target, precision);
    }
    layout.group_size = target.gpu ? gpu_group(layout, target) : 1;
    return layout;
}

}  // namespace fieldkiln::llg
