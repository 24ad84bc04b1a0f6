#pragma once

#include <fieldkiln/io/vtk.hpp>

#include "problem.hpp"

namespace fieldkiln::maxwell {

/// Writes E and H in SI units: in Lagrange cells, and on a plane of pixels, where they are NaN outside the mesh.
class Snapshots {
public:
    Snapshots(std::shared_ptr<const Coupling> coupling, Plane plane);

    /// `fields` are those of a Solver of the whole mesh.
    template <std::floating_point Real>
    void write(const DeviceFields<Real>& fields, const std::filesystem::path& cells_file,
               const std::filesystem::path& slice_file) const;

private:
    struct Pixel {
        mesh::Location location;
        std::size_t index = 0;
    };

    std::shared_ptr<const Coupling> coupling_;
    int order_;  ///< of the Lagrange cells
    io::ImageGrid grid_;
    std::vector<Pixel> pixels_;  ///< those inside the mesh, by cell
};

}  // namespace fieldkiln::maxwell
