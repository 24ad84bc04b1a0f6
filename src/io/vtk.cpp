#include <fieldkiln/io/vtk.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fstream>
#include <sstream>

namespace fieldkiln::io {
namespace {

static_assert(std::endian::native == std::endian::little);

/// An attribute's value in one of our own files, which hold one element a line.
std::string attribute(const std::string& line, const std::string& name) {
    const std::size_t found = line.find(' ' + name + "=\"");
    if (found == std::string::npos) return {};
    const std::size_t begin = found + name.size() + 3;
    return line.substr(begin, line.find('"', begin) - begin);
}

struct ArrayLocation {
    ImageGrid grid;
    std::size_t value_size = 0;
    std::size_t offset = 0;
};

ArrayLocation locate(std::istream& input, const std::string& name) {
    ArrayLocation array;
    for (std::string line; std::getline(input, line) && !line.starts_with("<AppendedData");) {
        if (line.starts_with("<ImageData")) {
            std::istringstream extent(attribute(line, "WholeExtent"));
            std::istringstream spacing(attribute(line, "Spacing"));
            std::istringstream origin(attribute(line, "Origin"));
            for (std::size_t a = 0; a < 3; ++a) {
                extent >> array.grid.cells[a] >> array.grid.cells[a];  // from 0 to the count
                spacing >> array.grid.spacing[a];
                origin >> array.grid.origin[a];
            }
        } else if (attribute(line, "Name") == name) {
            array.value_size = attribute(line, "type") == "Float32" ? 4 : 8;
            std::istringstream(attribute(line, "offset")) >> array.offset;
        }
    }
    // The data follow an underscore, and each array its byte count.
    array.offset += static_cast<std::size_t>(input.tellg()) + 1 + sizeof(std::uint64_t);
    return array;
}

template <class Real>
std::array<double, 3> read_vector(std::istream& input) {
    std::array<Real, 3> v{};
    input.read(reinterpret_cast<char*>(v.data()), sizeof(v));
    return {v[0], v[1], v[2]};
}

}  // namespace

template <class Real>
void write_image(const std::filesystem::path& file, const ImageGrid& grid, const std::vector<std::string>& names,
                 std::span<const Real> values) {
    const std::uint64_t array_bytes = values.size_bytes() / names.size();
    const std::string extent = fmt::format("0 {}", fmt::join(grid.cells, " 0 "));
    std::string head = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
        "<ImageData WholeExtent=\"{0}\" Origin=\"{3}\" Spacing=\"{1}\">\n<Piece Extent=\"{0}\">\n"
        "<CellData Vectors=\"{2}\">\n",
        extent, fmt::join(grid.spacing, " "), names.front(), fmt::join(grid.origin, " "));
    for (std::size_t i = 0; i < names.size(); ++i) {
        head += fmt::format(
            "<DataArray type=\"Float{}\" Name=\"{}\" NumberOfComponents=\"3\" format=\"appended\" offset=\"{}\"/>\n",
            8 * sizeof(Real), names[i], i * (sizeof(array_bytes) + array_bytes));
    }
    head += "</CellData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_";

    std::vector<std::string_view> pieces{head};
    for (std::size_t i = 0; i < names.size(); ++i) {
        pieces.emplace_back(reinterpret_cast<const char*>(&array_bytes), sizeof(array_bytes));
        pieces.emplace_back(reinterpret_cast<const char*>(values.data()) + i * array_bytes, array_bytes);
    }
    pieces.emplace_back("\n</AppendedData>\n</VTKFile>\n");
    runtime::write_file(file, pieces);
}

template void write_image(const std::filesystem::path&, const ImageGrid&, const std::vector<std::string>&,
                          std::span<const float>);
template void write_image(const std::filesystem::path&, const ImageGrid&, const std::vector<std::string>&,
                          std::span<const double>);

ImageSlice read_slice(const std::filesystem::path& file, const std::string& name, std::size_t max_size) {
    std::ifstream input(file, std::ios::binary);
    const auto [grid, value_size, offset] = locate(input, name);
    const auto& cells = grid.cells;
    std::size_t normal = 2;
    for (const std::size_t axis : {1, 0}) normal = cells[axis] < cells[normal] ? axis : normal;

    ImageSlice slice{.axes = {normal == 0 ? 1U : 0U, normal == 2 ? 1U : 2U}};
    for (std::size_t a = 0; a < 2; ++a) {
        slice.size[a] = std::min(cells[slice.axes[a]], max_size);
        slice.extent[a] = static_cast<double>(cells[slice.axes[a]]) * grid.spacing[slice.axes[a]];
        slice.origin[a] = grid.origin[slice.axes[a]];
    }
    std::array<std::size_t, 3> cell{};
    const auto is_zero = [](const std::array<double, 3>& v) { return v == std::array<double, 3>{}; };
    for (std::size_t tried = 0; tried < cells[normal] && input && std::ranges::all_of(slice.vectors, is_zero);
         ++tried) {
        cell[normal] = tried % 2 == 0 ? cells[normal] / 2 + tried / 2 : cells[normal] / 2 - (tried + 1) / 2;
        slice.position = grid.origin[normal] + (static_cast<double>(cell[normal]) + 0.5) * grid.spacing[normal];
        slice.vectors.clear();
        for (std::size_t pixel = 0; pixel < slice.size[0] * slice.size[1]; ++pixel) {
            const std::array<std::size_t, 2> at{pixel % slice.size[0], pixel / slice.size[0]};
            for (std::size_t a = 0; a < 2; ++a)
                cell[slice.axes[a]] = (2 * at[a] + 1) * cells[slice.axes[a]] / (2 * slice.size[a]);
            const std::size_t index = (cell[2] * cells[1] + cell[1]) * cells[0] + cell[0];
            input.seekg(static_cast<std::streamoff>(offset + 3 * value_size * index));
            slice.vectors.push_back(value_size == 4 ? read_vector<float>(input) : read_vector<double>(input));
        }
    }
    if (!input || value_size == 0 || slice.vectors.empty()) {
        throw InputError(fmt::format("cannot read '{}' from the snapshot '{}'", name, file.string()));
    }
    return slice;
}

void write_collection(const std::filesystem::path& file, std::span<const Snapshot> snapshots) {
    std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
    for (const auto& [time, name] : snapshots)
        text += fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", time, name);
    runtime::write_file(file, text + "</Collection>\n</VTKFile>\n");
}

std::vector<Snapshot> read_collection(const std::filesystem::path& file) {
    std::istringstream input(runtime::read_file(file));
    std::vector<Snapshot> snapshots;
    for (std::string line; std::getline(input, line);) {
        if (!line.starts_with("<DataSet")) continue;
        snapshots.push_back({.file = attribute(line, "file")});
        std::istringstream(attribute(line, "timestep")) >> snapshots.back().time;
    }
    return snapshots;
}

}  // namespace fieldkiln::io
