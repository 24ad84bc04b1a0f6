// How the demagnetising convolution is shared out on a device. Results do not depend on it beyond rounding.
#pragma once

#include <fieldkiln/llg/model.hpp>
#include <fieldkiln/numerics/fft.hpp>
#include <fieldkiln/runtime/device_info.hpp>

namespace fieldkiln::llg {

/// The storage order with demag: long rows pad least and fill vectors, and a film then lies in one plane.
[[nodiscard]] std::array<std::size_t, 3> longest_first(const Grid& grid);

/// The names are those of the kernels, demag_*.cl. A film has no pass along the columns.
struct DemagPlan {
    std::array<std::size_t, 3> axes{};  ///< which of x, y and z each storage axis is
    Grid grid;                          ///< by storage axis
    std::size_t systems = 1;
    numerics::FftShape rows;
    numerics::FftShape columns;
    numerics::FftShape product;
    std::size_t tile = 1;   ///< vectors of row frequencies that lie together
    std::size_t chunk = 1;  ///< tiles that go through the three inner passes together, while they are in the cache
    bool hold = false;
    std::size_t groups_in_flight = 1;        ///< of a pass whose scratch memory is global
    std::array<std::size_t, 3> registers{};  ///< per work-item, for the three passes

    [[nodiscard]] bool film() const { return grid.cells[2] == 1; }
    [[nodiscard]] std::size_t tile_width() const { return tile * rows.lanes; }
    [[nodiscard]] std::size_t tiles() const { return (rows.outputs() + tile_width() - 1) / tile_width(); }
    /// Columns for each row frequency, in all components and systems.
    [[nodiscard]] std::size_t sets() const { return 3 * grid.cells[2] * systems; }
    [[nodiscard]] std::size_t rows_per_line() const { return rows.lanes * (rows.paired ? 2 : 1); }
    [[nodiscard]] std::size_t row_lines() const { return (sets() * grid.cells[1] - 1) / rows_per_line() + 1; }
    /// Rows in each tile of the spectrum. On a GPU tiles start on a sector; on a CPU, in different sets of the cache.
    [[nodiscard]] std::size_t row_pitch() const {
        return (sets() * grid.cells[1] + 3) / 4 * 4 + (rows.group == 1 ? 4 : 0);
    }
    [[nodiscard]] std::size_t slots() const { return film() ? 1 : columns.outputs(); }
    /// An odd pitch keeps a CPU's planes in different sets of its cache.
    [[nodiscard]] std::size_t slot_pitch() const {
        return film() ? grid.cells[1] : slots() + (rows.group == 1 ? 1 : 0);
    }
    /// Whether the inner passes work in the spectrum itself, all tiles at once.
    [[nodiscard]] bool in_place() const { return slot_pitch() == grid.cells[1]; }
    /// Whether the rows are padded, and so turned by the shifts of demag_rows.cl.
    [[nodiscard]] bool shifted_rows() const { return !rows.real_signal && !rows.chirp; }
    [[nodiscard]] std::size_t product_copies() const { return hold ? 1 : film() ? 2 : 3; }

    /// The sizes of the buffers, in reals.
    [[nodiscard]] std::size_t spectrum_values() const { return 2 * tiles() * tile_width() * row_pitch(); }
    [[nodiscard]] std::size_t work_values() const {
        return in_place() ? 0 : 2 * chunk * tile_width() * sets() * slot_pitch();
    }
    [[nodiscard]] std::size_t tensor_values() const {
        return tiles() * tile_width() * (slots() / 2 + 1) * (film() ? 4 : 6) * (product.length() / 2 + 1);
    }
    [[nodiscard]] std::size_t row_table_values() const {
        return rows.twiddle_values() + (shifted_rows() ? 2 * rows.length() : 0);
    }
    [[nodiscard]] std::size_t spare_values() const;
};

/// Throws InputError if an axis is too long.
[[nodiscard]] DemagPlan plan_demag(const Grid& grid, std::size_t systems, const runtime::DeviceInfo& device,
                                   runtime::Precision precision);

[[nodiscard]] std::vector<runtime::MemoryNeed> memory_needs(const DemagPlan& plan, runtime::Precision precision);

}  // namespace fieldkiln::llg
