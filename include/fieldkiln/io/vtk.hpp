// Snapshots for ParaView: VTK XML image data, and the collection file that makes them a time series.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace fieldkiln::io {

/// A box of cells.
struct ImageGrid {
    std::array<std::size_t, 3> cells{};
    std::array<double, 3> spacing{};
    std::array<double, 3> origin{};  ///< its lowest corner
};

/// Writes one vector per cell for each name. `values` is [name][z][y][x][component]. Names hold no markup.
template <class Real>
void write_image(const std::filesystem::path& file, const ImageGrid& grid, const std::vector<std::string>& names,
                 std::span<const Real> values);

/// A plane across the axis with the fewest cells: the nearest to the middle that is not all zero.
struct ImageSlice {
    std::array<std::size_t, 2> axes{};  ///< which of x, y, z run across and up
    std::array<std::size_t, 2> size{};
    std::array<double, 2> extent{};
    std::array<double, 2> origin{};
    double position = 0;                         ///< along the third axis
    std::vector<std::array<double, 3>> vectors;  ///< [up][across]
};

/// Reads one array of a file from `write_image`, thinned to at most `max_size` cells each way.
[[nodiscard]] ImageSlice read_slice(const std::filesystem::path& file, const std::string& name, std::size_t max_size);

struct Snapshot {
    double time = 0;
    std::string file;  ///< relative to the collection
};

void write_collection(const std::filesystem::path& file, std::span<const Snapshot> snapshots);
[[nodiscard]] std::vector<Snapshot> read_collection(const std::filesystem::path& file);

}  // namespace fieldkiln::io
