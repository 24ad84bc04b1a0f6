#include <fmt/core.h>

#include <bit>
#include <fieldkiln/io/ovf.hpp>
#include <fieldkiln/runtime/files.hpp>

#include "ovf_source.hpp"

namespace fieldkiln::io {

static_assert(std::endian::native == std::endian::little, "OVF 2.0 is little-endian");

template <class Real>
void write_ovf(const std::filesystem::path& file, const ImageGrid& grid, std::span<const Real> vectors, double time) {
    std::string head = fmt::format(
        "# OOMMF OVF 2.0\n# Segment count: 1\n# Begin: Segment\n# Begin: Header\n# Title: m\n"
        "# Desc: Total simulation time: {} s\n# meshtype: rectangular\n# meshunit: m\n",
        time);
    for (std::size_t a = 0; a < 3; ++a) {
        head += fmt::format("# {0}min: 0\n# {0}max: {1}\n# {0}base: {2}\n# {0}stepsize: {3}\n# {0}nodes: {4}\n",
                            "xyz"[a], static_cast<double>(grid.cells[a]) * grid.spacing[a], grid.spacing[a] / 2,
                            grid.spacing[a], grid.cells[a]);
    }
    head += fmt::format(
        "# valuedim: 3\n# valuelabels: m_x m_y m_z\n# valueunits: 1 1 1\n# End: Header\n# Begin: Data Binary {}\n",
        sizeof(Real));
    head.append(reinterpret_cast<const char*>(&ovf_check_value<Real>), sizeof(Real));
    const std::string_view data(reinterpret_cast<const char*>(vectors.data()), vectors.size_bytes());
    const std::string tail = fmt::format("\n# End: Data Binary {}\n# End: Segment\n", sizeof(Real));
    runtime::write_file(file, std::array<std::string_view, 3>{head, data, tail});
}

template void write_ovf(const std::filesystem::path&, const ImageGrid&, std::span<const float>, double);
template void write_ovf(const std::filesystem::path&, const ImageGrid&, std::span<const double>, double);

}  // namespace fieldkiln::io
