// What some cells need beyond the Stage. Each term is a launch over a list of its cells that amends the stage's result.
#pragma once

#include <map>

#include "part.hpp"
#include "source_loads.hpp"

namespace fieldkiln::maxwell {

/// A term's own unknowns, stepped with the fields.
template <class Real>
struct History {
    std::string name;
    Buffer<Real> before;  ///< at the start of the step
    Buffer<Real> after;   ///< of the latest stage

    History(const Part& part, std::string label, std::size_t count)
        : name(std::move(label)), before(part.device, name, count), after(part.device, name, count) {
        before.fill(0);
    }
    void end_of(const Pass<Real>& pass) {
        if (pass.kept) std::swap(before, after);
    }
};

template <class Real>
class Term {
public:
    virtual ~Term() = default;
    virtual void apply(const Pass<Real>& pass) = 0;
    [[nodiscard]] virtual History<Real>* history() { return nullptr; }
};

/// In the order in which they act. Each function below adds to it only if the part has such cells.
template <class Real>
using Terms = std::vector<std::unique_ptr<Term<Real>>>;

template <class Real>
void add_sources(Terms<Real>& terms, const Part& part, const SourceLoads& sources);
template <class Real>
void add_dipoles(Terms<Real>& terms, const Part& part, const SourceLoads& sources);
template <class Real>
void add_curved_walls(Terms<Real>& terms, const Part& part);
template <class Real>
void add_curvature(Terms<Real>& terms, const Part& part);
template <class Real>
void add_layers(Terms<Real>& terms, const Part& part);
template <class Real>
void add_media(Terms<Real>& terms, const Part& part);

[[nodiscard]] std::vector<Index> curved_wall_cells(const Coupling& coupling, CellRange range);

/// The cells that conduct or have poles, by their number of poles.
[[nodiscard]] std::map<std::size_t, std::vector<Index>> lossy_cells(const Model& model, CellRange range);

}  // namespace fieldkiln::maxwell
