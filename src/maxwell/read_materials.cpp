#include <fmt/core.h>

#include <algorithm>

#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr Index nobody = UINT32_MAX;

Pole read_pole(const Entry& pole) {
    const std::string kind = pole.choice("kind");
    if (kind == "drude") {
        pole.require({"omega"}, {"gamma"});
        return Pole::drude(pole.number("omega"), pole.number("gamma", 0));
    }
    if (kind == "lorentz") {
        pole.require({"delta_eps", "omega"}, {"gamma"});
        return Pole::lorentz(pole.number("delta_eps"), pole.number("omega"), pole.number("gamma", 0));
    }
    pole.require({"delta_eps", "tau"});
    return Pole::debye(pole.number("delta_eps"), pole.number("tau"));
}

/// "the volume 'air'", or the cell if it is in none.
std::string volume_of(const mesh::Tetrahedra& mesh, Index cell) {
    for (std::size_t i = 0; i < mesh.groups().size(); ++i) {
        const mesh::Group& group = mesh.groups()[i];
        if (group.dimension != 3 || !std::ranges::binary_search(mesh.cells_of(i), cell)) continue;
        return group.name.empty() ? fmt::format("the volume {}", group.tag)
                                  : fmt::format("the volume '{}'", group.name);
    }
    return mesh.describe(cell);
}

/// The entry of each cell.
std::vector<Index> owners(const Entry& root, std::span<const Entry> entries, const mesh::Tetrahedra& mesh) {
    std::vector<Index> owner(mesh.size(), nobody);
    Index filler = nobody;
    for (Index i = 0; i < entries.size(); ++i) {
        if (!entries[i].has("groups")) {
            if (filler != nobody)
                entries[i].fail("groups", "missing; only one material can fill what the others leave");
            filler = i;
            continue;
        }
        for (const Index cell : entries[i].cells(mesh)) {
            if (owner[cell] != nobody)
                entries[i].fail("groups",
                                fmt::format("{} already has {}", mesh.describe(cell), entries[owner[cell]].path()));
            owner[cell] = i;
        }
    }
    const auto left = std::ranges::find(owner, nobody);
    if (left != owner.end() && filler == nobody)
        root.fail("material", volume_of(mesh, static_cast<Index>(left - owner.begin())) + " has no material");
    if (left == owner.end() && filler != nobody) entries[filler].fail("", "the other materials leave no cell for it");
    std::ranges::replace(owner, nobody, filler);
    return owner;
}

/// Adds the materials of one entry to a model. Consecutive cells with equal values share one.
class MaterialSampler {
public:
    explicit MaterialSampler(const Entry& entry)
        : entry_(entry), eps_r_(entry, "eps_r"), mu_r_(entry, "mu_r"), sigma_(entry, "sigma") {
        for (const Entry& pole : entry.tables("poles")) poles_.push_back(read_pole(pole));
    }

    Index material_of(Index cell, Model& model) {
        if (last_ != nobody && eps_r_.uniform() && mu_r_.uniform() && sigma_.uniform()) return last_;
        const Point centre = centre_of(*model.mesh, cell);
        const std::array values{eps_r_.number(centre), mu_r_.number(centre), sigma_.number(centre)};
        if (last_ != nobody && values == values_) return last_;
        const auto refuse = [&](const char* name, double value, const char* rule) {
            entry_.fail(name, fmt::format("is {:.6g} in {}, but must {}", value, model.mesh->describe(cell), rule));
        };
        if (values[0] <= 0) refuse("eps_r", values[0], "be positive; describe a metal by a Drude pole");
        if (values[1] <= 0) refuse("mu_r", values[1], "be positive");
        if (values[2] < 0) refuse("sigma", values[2], "not be negative");
        values_ = values;
        model.materials.push_back({values[0], values[1], values[2], poles_});
        return last_ = static_cast<Index>(model.materials.size() - 1);
    }

private:
    Entry entry_;
    Sampled eps_r_;
    Sampled mu_r_;
    Sampled sigma_;
    std::vector<Pole> poles_;
    std::array<double, 3> values_{};
    Index last_ = nobody;
};

}  // namespace

void read_materials(const Entry& root, Model& model) {
    const std::vector<Entry> entries = root.tables("material");
    if (entries.empty()) return;
    std::vector<MaterialSampler> samplers(entries.begin(), entries.end());
    model.materials.clear();
    model.material_of = owners(root, entries, *model.mesh);
    for (Index cell = 0; cell < model.material_of.size(); ++cell)
        model.material_of[cell] = samplers[model.material_of[cell]].material_of(cell, model);
}

}  // namespace fieldkiln::maxwell
