#include "stage.hpp"

#include <fmt/core.h>

#include <bit>
#include <fieldkiln/maxwell/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/runtime/parallel.hpp>
#include <fieldkiln/runtime/quirks.hpp>
#include <utility>

#include "bernstein_source.hpp"

namespace fieldkiln::maxwell {
namespace {

// The codes of faces.cl.
constexpr std::uint32_t pec = 24;
constexpr std::uint32_t codes = 32;
constexpr std::uint32_t code_of(Boundary::Kind kind) { return pec + std::to_underlying(kind); }

// Consecutive work-items, six to a cell, then meet consecutive banks.
std::size_t local_stride(std::size_t nodes, std::size_t real_size) {
    return runtime::round_up(6 * nodes - 6, 128 / real_size) + 6;
}

// Five cells fill 32 work-items.
CellGroups groups_for(const Part& part, std::size_t real_size) {
    const runtime::DeviceInfo& device = part.device.info();
    if (!device.gpu) return {1024 / part.nodes(), 1};
    const std::size_t cell_bytes = real_size * (local_stride(part.nodes(), real_size) +
                                                local_stride(4 * face_nodes(part.order()), real_size) + 36);
    const std::size_t fitting = std::min((device.local_memory - 64) / cell_bytes, device.max_group / 6);
    if (fitting == 0) throw InputError(fmt::format("{} has too little local memory for this order", describe(device)));
    const std::size_t warps = std::bit_floor(std::clamp<std::size_t>(fitting / 5, 1, 4));
    return {std::min(5 * warps, fitting), std::min(32 * warps, device.max_group)};
}

bool has_materials(const Model& model) {
    return (!model.material_of.empty() && model.materials.size() > 1) || (!model.layers.empty() && model.upwind < 1);
}

bool has_turns(const Part& part) {
    for (Index cell = part.owned.first; cell < part.owned.last; ++cell) {
        for (std::uint8_t face = 0; face < 4; ++face) {
            if (part.mesh().neighbour({cell, face}).value_or(mesh::Neighbour{}).turn != 0) return true;
        }
    }
    return false;
}

template <class Real>
runtime::Program build_stage(const Part& part, const CellGroups& groups) {
    const runtime::DeviceInfo& device = part.device.info();
    const std::string generated = bernstein_source(part.order());
    const auto has = [&](Boundary::Kind kind) {
        return std::ranges::contains(part.model().boundaries, kind, &Boundary::kind);
    };
    runtime::ProgramSource source = part.program({numerics::kernels::fault,
                                                  numerics::kernels::staging,
                                                  kernels::faces,
                                                  {"bernstein_source", generated},
                                                  device.gpu ? kernels::stage_gpu : kernels::stage_cpu});
    source.define("FIELD_STRIDE", local_stride(part.nodes(), sizeof(Real)))
        .define("TRACE_STRIDE", local_stride(4 * face_nodes(part.order()), sizeof(Real)))
        .define("ASYNC_PTX", runtime::quirks::has_async_copy(device))
        .define("MATERIALS", has_materials(part.model()))
        .define("PERIODIC", has_turns(part))
        .define("PMC_WALLS", has(Boundary::Kind::pmc))
        .define("OPEN_WALLS", has(Boundary::Kind::open));
    return part.device.build<Real>(groups.sized(source));
}

std::vector<Index> ghosts_of(const Part& part) {
    std::vector<Index> ghosts;
    if (part.owned.size() == part.mesh().size()) return ghosts;
    for (Index cell = part.owned.first; cell < part.owned.last; ++cell) {
        for (std::uint8_t face = 0; face < 4; ++face) {
            const auto beyond = part.mesh().neighbour({cell, face});
            if (beyond && !part.owned.holds(beyond->face.cell)) ghosts.push_back(beyond->face.cell);
        }
    }
    std::ranges::sort(ghosts);
    ghosts.erase(std::ranges::unique(ghosts).begin(), ghosts.end());
    return ghosts;
}

// Padding repeats the last cell.
Index cell_in_slot(const Part& part, std::size_t slot) {
    return part.owned.first + static_cast<Index>(std::min(slot, part.owned.size() - 1));
}

template <class Real>
std::vector<Real> gradients_of(const Part& part, std::size_t slots) {
    std::vector<Real> values(9 * slots);
    runtime::parallel_for(slots, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const mesh::StraightCell cell = part.mesh().straight(cell_in_slot(part, slot));
            for (std::size_t i = 0; i < 9; ++i)
                values[9 * slot + i] = static_cast<Real>(cell.gradients[1 + i / 3][i % 3] * part.length);
        }
    });
    return values;
}

std::vector<std::size_t> face_node_table(int order) {
    std::vector<std::size_t> table(pec * face_nodes(order));
    for (int turn = 0; turn < 6; ++turn) {
        for (int face = 0; face < 4; ++face) {
            const std::vector<std::size_t> nodes = nodes_of_face(order, face, turn);
            for (std::size_t i = 0; i < nodes.size(); ++i) table[4 * (turn * nodes.size() + i) + face] = nodes[i];
        }
    }
    return table;
}

}  // namespace

template <class Real>
Stage<Real>::Stage(const Part& part)
    : groups_(groups_for(part, sizeof(Real))),
      slots_(runtime::round_up(part.owned.size(), groups_.cells)),
      table_bytes_(
          static_cast<double>(part.owned.size() * (sizeof(Real) * (has_materials(part.model()) ? 13 : 9) + 16))),
      field_bytes_(static_cast<double>(part.owned.size() * 6 * part.nodes() * sizeof(Real))),
      ghosts_(ghosts_of(part)),
      gradients_(part.upload<Real>("geometry", gradients_of<Real>(part, first_ghost()))),
      links_(part.upload<std::uint32_t>("neighbours", links(part))),
      materials_(part.upload<Real>("materials", materials(part))),
      face_nodes_(part.upload<std::uint8_t>("face nodes", face_node_table(part.order()))),
      fault_(part.device),
      kernel_(build_stage<Real>(part, groups_), "maxwell_stage") {}

template <class Real>
std::vector<std::uint32_t> Stage<Real>::links(const Part& part) const {
    const bool varied = has_materials(part.model());
    const std::size_t first_wall = varied ? first_ghost() + ghosts_.size() : 1;
    if (first_ghost() + ghosts_.size() + part.model().boundaries.size() > UINT32_MAX / codes)
        throw InputError("one device can take at most 134 million cells");
    const auto link = [&](Face face) -> std::size_t {
        if (const Boundary* const wall = part.coupling.boundary(face)) {
            const std::size_t own = varied ? face.cell - part.owned.first : 0;
            return codes * (wall->impedance > 0 ? first_wall + (wall - part.model().boundaries.data()) : own) +
                   code_of(wall->kind);
        }
        const auto [beyond, turn] = *part.mesh().neighbour(face);
        const std::size_t slot =
            part.owned.holds(beyond.cell)
                ? beyond.cell - part.owned.first
                : first_ghost() + (std::ranges::lower_bound(ghosts_, beyond.cell) - ghosts_.begin());
        return codes * slot + 4 * turn + beyond.face;
    };
    std::vector<std::uint32_t> values(4 * first_ghost(), pec);
    runtime::parallel_for(4 * part.owned.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            values[i] = static_cast<std::uint32_t>(link({cell_in_slot(part, i / 4), static_cast<std::uint8_t>(i % 4)}));
    });
    return values;
}

template <class Real>
std::vector<Real> Stage<Real>::materials(const Part& part) const {
    std::vector<Real> values;
    const auto add = [&](Index cell) {
        const Material& material = part.model().material(cell);
        values.insert(values.end(),
                      {static_cast<Real>(1 / material.eps_r), static_cast<Real>(1 / material.mu_r),
                       static_cast<Real>(impedance_of(material)), static_cast<Real>(part.coupling.upwind(cell))});
    };
    if (has_materials(part.model())) {
        for (std::size_t slot = 0; slot < first_ghost(); ++slot) add(cell_in_slot(part, slot));
        std::ranges::for_each(ghosts_, add);
    } else {
        add(0);
    }
    for (const Boundary& wall : part.model().boundaries)
        values.insert(values.end(), {0, 0, static_cast<Real>(wall.impedance / z0), 0});
    return values;
}

template <class Real>
void Stage<Real>::apply(const Pass<Real>& pass) {
    kernel_(groups_.launch(slots_, table_bytes_ + (3 - pass.first_stage()) * field_bytes_), pass.out, pass.base,
            pass.in, gradients_, links_, materials_, face_nodes_, fault_.buffer(),
            StageScalars<Real>{pass.step, pass.for_e, pass.for_h});
}

template class Stage<float>;
template class Stage<double>;

}  // namespace fieldkiln::maxwell
