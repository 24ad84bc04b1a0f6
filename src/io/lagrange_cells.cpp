#include <fieldkiln/io/lagrange_cells.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fstream>

namespace fieldkiln::io {
namespace {

using Steps = std::array<int, 4>;

/// Adds the nodes that lie `order` steps from `base` towards `vertices`: corners, edges, faces, and then the rest.
void add_simplex(const std::vector<int>& vertices, int order, Steps base, std::vector<Steps>& nodes) {
    constexpr std::array<std::array<int, 2>, 6> edges{{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};
    if (order == 0) nodes.push_back(base);
    if (order <= 0) return;
    const bool solid = vertices.size() == 4;
    const auto inside = [&](const std::vector<int>& part) {
        Steps inner = base;
        for (const int vertex : part) ++inner[vertex];
        add_simplex(part, order - static_cast<int>(part.size()), inner, nodes);
    };
    for (const int vertex : vertices) nodes.emplace_back(base)[vertex] += order;
    for (const auto& [from, to] : std::span(edges).first(solid ? 6 : 3)) {
        for (int i = 1; i < order; ++i) {
            nodes.emplace_back(base)[vertices[from]] += order - i;
            nodes.back()[vertices[to]] += i;
        }
    }
    if (solid) std::ranges::for_each(std::vector<std::vector<int>>{{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}}, inside);
    inside(vertices);
}

/// The arrays that follow the XML, each after its size in bytes.
class Appendix {
public:
    /// Returns the array's element.
    std::string declare(std::string_view type, std::string_view name, int components, std::uint64_t bytes) {
        const std::uint64_t offset = end_;
        arrays_.push_back({offset + sizeof(bytes), bytes});
        end_ += sizeof(bytes) + bytes;
        return fmt::format(
            "<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" offset=\"{}\"/>\n", type,
            name, components, offset);
    }

    void start(std::ostream& file) {
        origin_ = file.tellp();
        for (const Array& array : arrays_)
            put(file, array.next - sizeof(array.bytes), &array.bytes, sizeof(array.bytes));
        constexpr std::string_view tail = "\n</AppendedData>\n</VTKFile>\n";
        put(file, end_, tail.data(), tail.size());
    }

    template <class T>
    void append(std::ostream& file, std::size_t array, const std::vector<T>& values) {
        put(file, arrays_[array].next, values.data(), values.size() * sizeof(T));
        arrays_[array].next += values.size() * sizeof(T);
    }

private:
    struct Array {
        std::uint64_t next;
        std::uint64_t bytes;
    };

    void put(std::ostream& file, std::uint64_t offset, const void* data, std::size_t bytes) const {
        file.seekp(origin_ + static_cast<std::streamoff>(offset));
        file.write(static_cast<const char*>(data), static_cast<std::streamsize>(bytes));
    }

    std::vector<Array> arrays_;
    std::uint64_t end_ = 0;
    std::streamoff origin_ = 0;
};

std::string head(Appendix& appendix, std::size_t cells, std::size_t points, const std::vector<std::string>& names,
                 std::size_t value_size) {
    const auto vectors = [&](std::string_view name) {
        return appendix.declare(fmt::format("Float{}", 8 * value_size), name, 3, 3 * points * value_size);
    };
    std::string text = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
        "<UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Points>\n{}</Points>\n"
        "<PointData Vectors=\"{}\">\n",
        points, cells, vectors("Points"), names.front());
    for (const std::string& name : names) text += vectors(name);
    text += "</PointData>\n<Cells>\n" + appendix.declare("Int64", "connectivity", 1, 8 * points);
    text += appendix.declare("Int64", "offsets", 1, 8 * cells);
    text += appendix.declare("UInt8", "types", 1, cells);
    return text + "</Cells>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_";
}

std::vector<std::uint64_t> multiples(std::size_t first, std::size_t count, std::size_t step) {
    std::vector<std::uint64_t> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = (first + i) * step;
    return values;
}

}  // namespace

std::vector<std::array<double, 4>> lagrange_nodes(int order) {
    std::vector<Steps> steps;
    add_simplex({0, 1, 2, 3}, order, {}, steps);
    std::vector<std::array<double, 4>> nodes(steps.size());
    for (std::size_t i = 0; i < 4 * steps.size(); ++i) nodes[i / 4][i % 4] = 1.0 * steps[i / 4][i % 4] / order;
    return nodes;
}

template <class Real>
void write_lagrange_cells(const std::filesystem::path& file, int order, std::size_t cells,
                          const std::vector<std::string>& names, const FillCells<Real>& fill) {
    constexpr std::uint8_t lagrange_tetrahedron = 71;
    const std::size_t nodes = lagrange_nodes(order).size();
    const std::size_t batch = (1 << 18) / nodes;
    runtime::replace_file(file, [&](const std::filesystem::path& temporary) {
        std::ofstream output(temporary, std::ios::binary);
        Appendix appendix;
        output << head(appendix, cells, cells * nodes, names, sizeof(Real));
        appendix.start(output);
        std::vector<std::vector<Real>> arrays(names.size() + 1);
        for (std::size_t first = 0; first < cells && output; first += batch) {
            const std::size_t count = std::min(batch, cells - first);
            for (auto& array : arrays) array.resize(3 * nodes * count);
            fill(first, count, arrays);
            for (std::size_t i = 0; i < arrays.size(); ++i) appendix.append(output, i, arrays[i]);
            appendix.append(output, arrays.size(), multiples(first * nodes, count * nodes, 1));
            appendix.append(output, arrays.size() + 1, multiples(first + 1, count, nodes));
            appendix.append(output, arrays.size() + 2, std::vector(count, lagrange_tetrahedron));
        }
        output.close();
        if (!output) throw Error(fmt::format("cannot write '{}': {}", file.string(), std::strerror(errno)));
    });
}

template void write_lagrange_cells(const std::filesystem::path&, int, std::size_t, const std::vector<std::string>&,
                                   const FillCells<float>&);
template void write_lagrange_cells(const std::filesystem::path&, int, std::size_t, const std::vector<std::string>&,
                                   const FillCells<double>&);

}  // namespace fieldkiln::io
