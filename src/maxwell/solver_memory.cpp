#include <fieldkiln/maxwell/solver.hpp>

#include "terms.hpp"

namespace fieldkiln::maxwell {

std::vector<runtime::MemoryNeed> solver_memory(const Coupling& coupling, const Sources& sources,
                                               runtime::Precision precision) {
    const Model& model = coupling.model();
    const CellRange all{0, static_cast<Index>(coupling.mesh().size())};
    const std::size_t nodes = cell_nodes(model.order);
    std::vector<runtime::MemoryNeed> needs;
    const auto add = [&](const char* label, std::size_t buffers, std::size_t values) {
        if (values > 0)
            needs.insert(needs.end(), buffers, {label, static_cast<double>(values * runtime::size_of(precision))});
    };
    add("fields", model.integrator == Integrator::leapfrog ? 2 : 3, 6 * nodes * all.size());
    add("geometry", 1, (model.material_of.empty() ? 12 : 16) * all.size());
    needs.push_back({"neighbours", 16 * static_cast<double>(all.size())});
    add("curvature", 2, 50 * curved_cells(coupling.mesh(), all).size());
    add("curvature", 1,
        48 * mesh::triangle_quadrature(2 * model.order).points.size() * curved_wall_cells(coupling, all).size());
    std::size_t layer_cells = 0;
    for (const Layer& layer : model.layers) layer_cells += layer.cells.size();
    const std::size_t layer_points = mesh::tetrahedron_quadrature(2 * model.order).points.size() * layer_cells;
    add("layers", 2, 12 * layer_points);
    add("layer rates", 1, 4 * layer_points);
    for (const auto& [poles, cells] : lossy_cells(model, all)) {
        add("poles", 2, 6 * poles * nodes * cells.size());
        add("media", 1, (3 + 3 * poles) * cells.size());
    }
    std::size_t points = 0;
    for (const FaceSource& source : sources.faces) points += face_nodes(model.order) * source.faces.size();
    add("sources", 1, 8 * points + 3 * nodes * sources.points.size());
    return needs;
}

}  // namespace fieldkiln::maxwell
