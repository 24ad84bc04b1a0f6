// What the pieces of a Solver share.
#pragma once

#include <fieldkiln/maxwell/basis.hpp>
#include <fieldkiln/maxwell/solver.hpp>
#include <fieldkiln/runtime/kernel.hpp>

#include "curvature.hpp"

namespace fieldkiln::maxwell {

using runtime::Buffer;
using runtime::In;
using runtime::InOut;

/// The cells that a Solver owns, and its units: lengths in `length`, times in length / c0.
struct Part {
    runtime::Device& device;
    const Coupling& coupling;
    CellRange owned;
    double length;

    [[nodiscard]] const Model& model() const { return coupling.model(); }
    [[nodiscard]] const mesh::Tetrahedra& mesh() const { return coupling.mesh(); }
    [[nodiscard]] int order() const { return model().order; }
    [[nodiscard]] std::size_t nodes() const { return cell_nodes(order()); }
    [[nodiscard]] double time() const { return length / c0; }

    /// Starts with field.cl, and has the defines that all kernels take.
    [[nodiscard]] runtime::ProgramSource program(std::vector<runtime::EmbeddedFile> files) const;

    /// The numbers within the part of some of its cells, padded with NO_CELL to a multiple.
    [[nodiscard]] Buffer<Index> list(const std::string& label, std::span<const Index> cells,
                                     std::size_t multiple = 1) const;

    template <class T, class Values>
    [[nodiscard]] Buffer<T> upload(const std::string& label, const Values& values) const {
        Buffer<T> buffer(device, label, values.size());
        if constexpr (std::same_as<Values, std::vector<T>>) {
            buffer.upload(values);
        } else {
            buffer.upload(std::vector<T>(values.begin(), values.end()));
        }
        return buffer;
    }
};

/// One launch of the operator: out = base + weight rate(in), with the weights in the part's unit of time.
template <class Real>
struct Pass {
    struct Time {
        double seconds;
        double weight;
    };

    Buffer<Real>& out;
    const Buffer<Real>& base;
    const Buffer<Real>& in;
    Real for_e;
    Real for_h;
    double start;                   ///< of the step, in seconds
    double span;                    ///< its length
    double share;                   ///< of that length in the weight of E
    std::span<const Time> forcing;  ///< the sources are a weighted sum over these times
    double unit;                    ///< of the fields, in V/m
    std::uint64_t step;
    bool kept;  ///< `out` becomes the state

    [[nodiscard]] std::uint32_t first_stage() const { return &base == &in ? 1 : 0; }
};

/// How a group shares out the cells of a list.
struct CellGroups {
    std::size_t cells = 1;
    std::size_t size = 1;

    /// For a kernel that keeps `fields` of field.cl in local memory for each cell.
    [[nodiscard]] static CellGroups holding(const Part& part, std::size_t fields, std::size_t real_size);

    [[nodiscard]] runtime::Launch launch(std::size_t slots, double bytes) const {
        return {runtime::ceil_div(slots, cells), size, bytes};
    }
    [[nodiscard]] runtime::ProgramSource sized(runtime::ProgramSource source) const {
        return source.define("CELLS", cells).define("GROUP", size);
    }
};

/// Matrices one after another, in the layout of dense.cl.
[[nodiscard]] std::vector<double> in_blocks(const std::vector<Matrix>& matrices);

/// The `corners` of deformation.cl.
[[nodiscard]] std::vector<double> corners_of(const mesh::Tetrahedra& mesh, std::span<const Index> cells);

[[nodiscard]] std::vector<double> flattened(std::span<const mesh::Barycentric> points);

[[nodiscard]] std::vector<Index> curved_cells(const mesh::Tetrahedra& mesh, CellRange range);

}  // namespace fieldkiln::maxwell
