#include "part.hpp"

#include <fieldkiln/maxwell/kernels.hpp>
#include <ranges>

namespace fieldkiln::maxwell {

runtime::ProgramSource Part::program(std::vector<runtime::EmbeddedFile> files) const {
    files.insert(files.begin(), kernels::field);
    runtime::ProgramSource source{.files = std::move(files), .flush_denormals = true, .ignore_sign_of_zero = true};
    return source.define("NODES", nodes()).define("FACE_NODES", face_nodes(order())).define("GPU", device.info().gpu);
}

Buffer<Index> Part::list(const std::string& label, std::span<const Index> cells, std::size_t multiple) const {
    std::vector<Index> numbers(runtime::round_up(cells.size(), multiple), UINT32_MAX);
    std::ranges::transform(cells, numbers.begin(), [&](Index cell) { return cell - owned.first; });
    return upload<Index>(label, numbers);
}

CellGroups CellGroups::holding(const Part& part, std::size_t fields, std::size_t real_size) {
    const runtime::DeviceInfo& device = part.device.info();
    if (!device.gpu) return {};
    const std::size_t size = std::min<std::size_t>(device.max_group, 128);
    const std::size_t fitting = std::min<std::size_t>(device.local_memory, 32 << 10) / (8 * real_size * fields);
    return {std::max<std::size_t>(std::min(size / runtime::ceil_div(part.nodes(), 4), fitting), 1), size};
}

std::vector<double> in_blocks(const std::vector<Matrix>& matrices) {
    std::vector<double> values;
    for (const Matrix& matrix : matrices) {
        for (Eigen::Index block = 0; block < matrix.rows(); block += 4) {
            for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
                for (Eigen::Index row = block; row < block + 4; ++row)
                    values.push_back(row < matrix.rows() ? matrix(row, column) : 0);
            }
        }
    }
    return values;
}

std::vector<double> corners_of(const mesh::Tetrahedra& mesh, std::span<const Index> cells) {
    std::vector<double> values;
    for (const Index cell : cells) {
        for (std::size_t vertex = 0; vertex < 4; ++vertex) {
            mesh::Location corner{cell};
            corner.at[vertex] = 1;
            for (const Point& row : mesh.deformation(corner)) values.insert(values.end(), {row[0], row[1], row[2], 0});
        }
    }
    return values;
}

std::vector<double> flattened(std::span<const mesh::Barycentric> points) {
    return points | std::views::join | std::ranges::to<std::vector>();
}

std::vector<Index> curved_cells(const mesh::Tetrahedra& mesh, CellRange range) {
    return std::views::iota(range.first, range.last) |
           std::views::filter([&](Index cell) { return mesh.curved(cell); }) | std::ranges::to<std::vector>();
}

}  // namespace fieldkiln::maxwell
