#include <fieldkiln/llg/demag_plan.hpp>

#include <algorithm>
#include <fieldkiln/numerics/lanes.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/kernel.hpp>
#include <fieldkiln/runtime/quirks.hpp>

namespace fieldkiln::llg {
namespace {

using numerics::FftDemands;
using numerics::FftShape;
using runtime::ceil_div;

constexpr std::size_t warp = 32;

/// Any axis can be padded, a periodic one too, since its tensor holds the images.
FftShape along(const Grid& grid, std::size_t axis, FftDemands demands, std::size_t lanes) {
    // A longer transform is more work for every pass inside it.
    const std::size_t last_axis = grid.cells[2] == 1 ? 1 : 2;
    demands.work_per_value = axis == last_axis ? 20 : axis == 0 ? 200 : 130;
    FftShape shape{.filled = grid.cells[axis], .lanes = lanes};
    if (grid.periodic[axis]) {
        FftDemands unpadded = demands;
        unpadded.shortest = shape.filled;
        unpadded.exact = true;
        if (shape.filled % 2 == 1) unpadded.largest_last = std::max<std::size_t>(demands.largest_last, 7);
        unpadded.real_signal = axis == 0;
        shape.radices = numerics::choose_radices(unpadded);
        shape.real_signal = unpadded.real_signal && !shape.radices.empty();
    }
    demands.shortest = axis == 0 ? shape.filled : 2 * shape.filled - 1;
    if (shape.radices.empty()) shape.radices = numerics::choose_radices(demands);
    return shape;
}

class Planner {
public:
    Planner(const runtime::DeviceInfo& device, runtime::Precision precision)
        : device_(device), value_size_(runtime::size_of(precision)) {}

    /// One work-item runs through one line of vectors at a time.
    void plan_for_cpu(DemagPlan& plan) const {
        const std::size_t lanes = std::clamp<std::size_t>(numerics::preferred_lanes(device_) * 4 / value_size_, 1, 8);
        FftDemands demands{.largest_radix = 10, .largest_last = 8};
        FftDemands whole_vectors = demands;
        whole_vectors.last_divisor = lanes;
        plan.rows = along(plan.grid, 0, whole_vectors, lanes);
        plan.columns = along(plan.grid, 1, demands, lanes);
        if (plan.grid.cells[2] > 16) use_chirps(plan, demands);                // thinner grids are faster padded
        if (!plan.film() && plan.grid.cells[2] > 4) demands.largest_last = 4;  // three components fill the registers
        plan.product = along(plan.grid, plan.film() ? 1 : 2, demands, lanes);
        plan.groups_in_flight = 4 * device_.compute_units;
        set_chunk(plan, device_.compute_units << 21);
    }

    /// The figures are from an H100.
    void plan_for_gpu(DemagPlan& plan) const {
        const FftDemands demands{.largest_radix = value_size_ == 4 ? 20U : 10U,
                                 .largest_last = 64 / value_size_,
                                 .stage_cost = 14,
                                 .butterfly_cost = 32};
        plan.rows = along(plan.grid, 0, demands, 1);
        plan.columns = along(plan.grid, 1, demands, 1);
        plan.product = along(plan.grid, plan.film() ? 1 : 2, demands, 1);
        use_chirps(plan, demands);

        // A tile is 64 bytes wide, unless that leaves too few groups or too little local memory. But the rows must be
        // written in whole sectors of 32 bytes, or that takes four times as long.
        const std::size_t sector = 16 / value_size_;
        const std::size_t row_sector = sector / plan.rows_per_line();  // the frequencies of a line that fill one
        const FftShape& second = plan.film() ? plan.product : plan.columns;
        const std::size_t lines = plan.rows.outputs() * (plan.film() ? plan.systems : plan.sets());
        plan.tile = std::min(2 * sector, std::bit_ceil(plan.rows.outputs()));
        const auto too_wide = [&] {
            return widest(second, plan.tile) < plan.tile || 2 * lines / plan.tile < 3 * device_.compute_units;
        };
        while (plan.tile > 1 && too_wide() && plan.tile / 2 * widest(plan.rows, sector) >= row_sector) plan.tile /= 2;

        share_out(plan.rows, ceil_div(row_sector, plan.tile), plan.row_lines());
        share_out(plan.columns, plan.tile, plan.rows.outputs() * plan.sets());
        share_out(plan.product, plan.tile, plan.rows.outputs() * plan.slots() * plan.systems);
        plan.registers = {64, 64, 128};
        hold_if_possible(plan);
        plan.groups_in_flight = 2 * device_.compute_units;
        split_few_long_rows(plan);
        set_chunk(plan, std::size_t{1} << 28);  // it saves memory; chunks that fit the cache lose more in launches
    }

    void place_scratch(DemagPlan& plan) const {
        plan.rows.global_scratch = !fits(plan.rows, 1);
        plan.columns.global_scratch = !fits(plan.columns, 1);
        plan.product.global_scratch = !fits(plan.product, plan.product_copies());
    }

private:
    [[nodiscard]] bool fits(const FftShape& shape, std::size_t copies) const {
        return copies * shape.scratch_values() * value_size_ + 256 <= runtime::quirks::usable_local_memory(device_);
    }

    /// Padding a periodic axis doubles the memory and the work of the passes inside it. With several periodic axes,
    /// rows and columns take a chirp instead, for two or three times their own arithmetic.
    void use_chirps(DemagPlan& plan, FftDemands demands) const {
        const auto wraps = [&](std::size_t axis) { return plan.grid.periodic[axis] && plan.grid.cells[axis] > 1; };
        if (std::ranges::count_if(std::array<std::size_t, 3>{0, 1, 2}, wraps) < 2) return;
        const auto use_chirp = [&](FftShape& padded, bool paired) {
            FftShape shape = padded;
            demands.shortest = 2 * shape.filled - 1;
            shape.radices = numerics::choose_radices(demands);
            shape.chirp = true;
            shape.paired = paired;
            if (!shape.radices.empty() && fits(shape, 1)) padded = shape;
        };
        if (wraps(0) && !plan.rows.real_signal) use_chirp(plan.rows, true);
        if (wraps(1) && plan.slots() > plan.columns.filled) use_chirp(plan.columns, false);
    }

    /// Up to `most` lines side by side, as far as one group has the memory and the work-items.
    [[nodiscard]] std::size_t widest(FftShape shape, std::size_t most) const {
        shape.side = shape.stack = 1;
        while (most > 1 && fits(shape, 1) &&
               (!fits(shape, most) || most * shape.length() / std::ranges::max(shape.radices) > 512))
            most /= 2;
        return most;
    }

    /// Gives a group up to `side` lines side by side, and enough sets of them for a few warps.
    void share_out(FftShape& shape, std::size_t side, std::size_t lines) const {
        const std::size_t per_line = shape.length() / std::ranges::max(shape.radices);
        shape.side = side = widest(shape, side);
        const std::size_t spread = std::max(lines / side / device_.compute_units, warp / (side * per_line));
        shape.stack = std::max<std::size_t>(std::min(128 / (side * per_line), spread), 1);
        shape.group =
            std::min({runtime::round_up(per_line * shape.group_lines(), warp), std::size_t{512}, device_.max_group});
    }

    /// Holding takes a work-item for each block, with registers for all its components.
    void hold_if_possible(DemagPlan& plan) const {
        FftShape& shape = plan.product;
        const std::size_t held = (plan.film() ? 2 : 3) * shape.last() * value_size_ / 2;
        const std::size_t registers = held > 64 ? 168 : 128;
        const std::size_t most = std::min(device_.max_group, runtime::quirks::registers_per_group / registers);
        while (shape.stack > 1 && shape.blocks() * shape.group_lines() > 256) --shape.stack;
        while (shape.side > 1 && fits(shape, 1) && shape.blocks() * shape.side > most) shape.side /= 2;
        const std::size_t tasks = shape.blocks() * shape.group_lines();
        // Several blocks each spill the registers, which still beats global scratch memory three times over.
        const std::size_t rounds = ceil_div(tasks, most);
        plan.hold = fits(shape, 1) && rounds <= (fits(shape, plan.product_copies()) ? 1 : 4);
        if (!plan.hold) return;
        shape.group = std::min(runtime::round_up(ceil_div(tasks, rounds), warp), most);
        plan.registers[2] = registers;
    }

    /// A wire's rows are too few to fill the device. They are all in flight, so their scratch lasts between launches.
    void split_few_long_rows(DemagPlan& plan) const {
        FftShape& shape = plan.rows;
        const std::size_t teams = ceil_div(plan.row_lines(), shape.group_lines());
        if (shape.chirp || fits(shape, 1) || teams > plan.groups_in_flight) return;
        shape.group = std::min<std::size_t>(shape.group, 256);
        shape.parts = ceil_div(shape.length() / std::ranges::max(shape.radices) * shape.group_lines(), shape.group);
    }

    void set_chunk(DemagPlan& plan, std::size_t bytes) const {
        plan.chunk = 1;
        const std::size_t most = plan.in_place() ? plan.tiles() : bytes / (plan.work_values() * value_size_);
        plan.chunk = ceil_div(plan.tiles(), ceil_div(plan.tiles(), std::max<std::size_t>(most, 1)));
    }

    const runtime::DeviceInfo& device_;
    std::size_t value_size_;
};

}  // namespace

std::array<std::size_t, 3> longest_first(const Grid& grid) {
    std::array<std::size_t, 3> axes{0, 1, 2};
    std::ranges::stable_sort(axes, std::greater{}, [&](std::size_t axis) { return grid.cells[axis]; });
    return axes;
}

std::size_t DemagPlan::spare_values() const {
    const auto need = [&](const FftShape& shape, std::size_t copies, std::size_t lines) {
        const std::size_t groups = std::min(groups_in_flight, ceil_div(lines, shape.group_lines()));
        return shape.global_scratch ? groups * copies * shape.scratch_values() : 0;
    };
    return std::max({need(rows, 1, row_lines()), film() ? 0 : need(columns, 1, chunk * tile * sets()),
                     need(product, product_copies(), chunk * tile * slots() * systems)});
}

DemagPlan plan_demag(const Grid& grid, std::size_t systems, const runtime::DeviceInfo& device,
                     runtime::Precision precision) {
    DemagPlan plan{.axes = longest_first(grid), .systems = systems};
    for (std::size_t a = 0; a < 3; ++a) {
        plan.grid.cells[a] = grid.cells[plan.axes[a]];
        plan.grid.cell_size[a] = grid.cell_size[plan.axes[a]];
        plan.grid.periodic[a] = grid.periodic[plan.axes[a]];
    }
    // Eight stages reach this length on any device, and lines are counted in 32 bits.
    const auto& cells = plan.grid.cells;
    if (cells[0] > std::size_t{1} << 23 || cells[0] * cells[1] * systems > std::size_t{1} << 29) {
        throw InputError("with demag, an axis may have at most 2^23 cells, and the two longest times the systems 2^29");
    }
    const Planner planner(device, precision);
    if (device.gpu) {
        planner.plan_for_gpu(plan);
    } else {
        planner.plan_for_cpu(plan);
    }
    planner.place_scratch(plan);
    return plan;
}

std::vector<runtime::MemoryNeed> memory_needs(const DemagPlan& plan, runtime::Precision precision) {
    const auto bytes = [&](std::size_t values) { return static_cast<double>(values * runtime::size_of(precision)); };
    return {
        {"demag spectrum", bytes(plan.spectrum_values())},
        {"demag work", bytes(plan.work_values())},
        {"demag tensor", bytes(plan.tensor_values())},
        {"demag scratch", bytes(plan.spare_values())},
        {"twiddles", bytes(plan.row_table_values() + plan.columns.twiddle_values() + plan.product.twiddle_values())}};
}

}  // namespace fieldkiln::llg
