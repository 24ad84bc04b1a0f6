// Each cell has a bound on its pace. The patch round the cell with the highest bound is measured, which lowers the
// bounds of all cells by way of their stiffness, until the highest is a measured one or stops falling.
#include <fieldkiln/maxwell/time_step.hpp>

#include <cmath>
#include <limits>
#include <numbers>

#include <fieldkiln/maxwell/basis.hpp>

#include "spectrum.hpp"
#include "stiffness.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr double margin = 0.92;        // a patch is slower than the whole mesh, and a Ritz value than an eigenvalue
constexpr double close_enough = 1.04;  // of a bound to a measured pace
constexpr double doubt = 1.15;  // of cells that are equally stiff, one may be this much faster through its neighbours
constexpr std::size_t most_patches = 4;
constexpr int iterations = 30;
constexpr std::size_t nodes_in_patch = 10'000;
constexpr std::size_t least_cells_in_patch = 256;
constexpr double explicit_loss = 0.1;  // the most of sigma dt / eps that the solver does not integrate exactly
constexpr double slight = 0.03;        // a medium's pace, over that of the waves, that leaves their modes as they are

// The paces of the terms that act at a point. Leapfrog takes them implicitly.
class Media {
public:
    explicit Media(const Model& model) : model_(&model) {
        if (model.integrator == Integrator::leapfrog) return;
        per_decay_ = pace_of(model.integrator, -1);
        for (int angle = 0; angle < 16; ++angle) {
            const auto rate = std::polar(1.0, std::numbers::pi * (0.5 + angle / 32.0));
            per_oscillation_ = std::max(per_oscillation_, pace_of(model.integrator, rate));
        }
        for (const Material& material : model.materials) materials_.push_back(paces_of(material));
        for (const Layer& layer : model.layers) add(layer);
    }

    /// Of a cell whose waves alone have this pace.
    [[nodiscard]] double pace(Index cell, double waves) const {
        if (materials_.empty()) return waves;
        const Paces& own = material(cell);
        const double lossless = std::sqrt(waves * waves + own.oscillation * own.oscillation) + own.decay + layer(cell);
        return std::min(lossless + own.loss, lossless / (1 - explicit_loss * per_decay_));
    }

    /// Whether the medium holds E back, against waves of this pace. The penalty on h then acts alone, and is faster.
    [[nodiscard]] bool holds_e(Index cell, double waves) const {
        if (materials_.empty()) return false;
        const Paces& own = material(cell);
        return own.oscillation + own.decay + own.loss > slight * waves;
    }

    [[nodiscard]] std::string cause(Index cell, double waves) const {
        const double poles = pace(cell, 0) - layer(cell);
        if (waves >= std::max(poles, layer(cell))) return "its size";
        return poles > layer(cell) ? "its poles" : "its absorbing layer";
    }

private:
    struct Paces {
        double oscillation = 0;
        double decay = 0;
        double loss = 0;
    };

    [[nodiscard]] Paces paces_of(const Material& material) const {
        double resonance = 0;
        double strength = 0;
        double damping = 0;
        double conductivity = 0;
        for (const Pole& pole : material.poles) {
            resonance = std::max(resonance, pole.resonance);
            strength += std::max(pole.strength, 0.0);
            damping = std::max(damping, pole.damping);
            conductivity += pole.conductivity;
        }
        const double eps = eps0 * material.eps_r;
        return {per_oscillation_ * std::sqrt(resonance * resonance + strength / material.eps_r),
                per_decay_ * (damping + conductivity / eps), per_decay_ * material.sigma / eps};
    }

    // A component of a field decays at the rates of the two other axes at most.
    void add(const Layer& layer) {
        layers_.resize(model_->mesh->size());
        for (const Index cell : layer.cells) {
            std::array<mesh::Barycentric, 5> points{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
            points.back().fill(0.25);
            for (const mesh::Barycentric& at : points) {
                const auto [x, y, z] = layer.rates(model_->mesh->position({cell, at}));
                const double decay = layer.shift + std::max({x + y, y + z, z + x});
                layers_.at(cell) = std::max(layers_.at(cell), per_decay_ * decay);
            }
        }
    }

    [[nodiscard]] const Paces& material(Index cell) const {
        return materials_[model_->material_of.empty() ? 0 : model_->material_of[cell]];
    }
    [[nodiscard]] double layer(Index cell) const { return layers_.empty() ? 0 : layers_[cell]; }

    const Model* model_;
    double per_decay_ = 0;
    double per_oscillation_ = 0;
    std::vector<Paces> materials_;
    std::vector<double> layers_;  // for each cell, if there are any
};

double spread_of(std::span<const Stiffness> cells) {
    std::vector<float> plain(cells.size());
    std::ranges::transform(cells, plain.begin(), &Stiffness::plain);
    const auto median = plain.begin() + std::ssize(plain) / 2;
    std::ranges::nth_element(plain, median);
    return *std::max_element(median, plain.end()) / *median;
}

// Down to three digits, so that rounding on the way does not show.
double rounded(double value) {
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 2);
    return std::floor(value / unit) * unit;
}

struct Bound {
    Index cell = 0;
    double waves = std::numeric_limits<double>::infinity();
    double pace = waves;  // with the media
};

class Search {
public:
    explicit Search(const Coupling& coupling)
        : coupling_(&coupling),
          stiffness_(stiffness_of_cells(coupling)),
          media_(coupling.model()),
          reference_(coupling.model().order),
          open_(stiffness_.size()) {
        for (Index cell = 0; cell < open_.size(); ++cell) open_[cell].cell = cell;
        highest_ = open_[std::ranges::max_element(stiffness_, {}, &Stiffness::plain) - stiffness_.begin()];
    }

    [[nodiscard]] double highest_pace() const { return highest_.pace; }
    [[nodiscard]] bool settled() const { return highest_.pace <= close_enough * measured_.pace; }

    void measure_highest() {
        const Model& model = coupling_->model();
        const Index centre = highest_.cell;
        const std::size_t cells = std::max(least_cells_in_patch, nodes_in_patch / cell_nodes(model.order));
        const Patch patch(*coupling_, reference_, centre, stiffness_.size() <= most_patches * cells ? SIZE_MAX : cells);
        // A leapfrog step first fails by a gain of -1, where dt/2 times this symmetric operator has that eigenvalue.
        const Exchange exchange{1, model.integrator == Integrator::leapfrog ? -1.0 : 1.0};
        const FastestMode mode = fastest_mode(patch, model.integrator, exchange, iterations);
        std::optional<double> penalty;
        const auto lower = [&](Bound& bound, double ratio) {
            const bool held = media_.holds_e(bound.cell, ratio * mode.pace);
            if (held && !penalty) penalty = fastest_mode(patch, model.integrator, {0, 0}, iterations).pace;
            bound.waves = std::min(bound.waves, ratio * std::max(mode.pace, held ? *penalty : 0));
            bound.pace = media_.pace(bound.cell, bound.waves);
        };
        for (Bound& bound : open_) lower(bound, doubt * stiffness_[bound.cell].over(stiffness_[centre]));
        Bound fastest{mode.cell, mode.pace};
        for (const Index cell : patch.core(coupling_->mesh())) {
            const auto bound = std::ranges::lower_bound(open_, cell, {}, &Bound::cell);
            if (bound == open_.end() || bound->cell != cell) continue;
            lower(*bound, 1);
            if (bound->pace > fastest.pace) fastest = *bound;
        }
        measured_ = std::ranges::max(measured_, fastest, {}, &Bound::pace);
        std::erase_if(open_, [&](const Bound& bound) { return bound.pace <= measured_.pace; });
        highest_ = open_.empty() ? measured_ : std::ranges::max(open_, {}, &Bound::pace);
    }

    [[nodiscard]] StableStep result() const {
        const Bound& limit = settled() ? measured_ : highest_;
        return {rounded(margin / highest_.pace), limit.cell, media_.cause(limit.cell, limit.waves),
                spread_of(stiffness_)};
    }

private:
    const Coupling* coupling_;
    std::vector<Stiffness> stiffness_;
    Media media_;
    ReferenceCell reference_;
    std::vector<Bound> open_;  // those above the measured one, in the order of their cells
    Bound highest_;
    Bound measured_{0, 0};
};

}  // namespace

StableStep stable_step(const Coupling& coupling) {
    Search search(coupling);
    for (std::size_t round = 0; round < most_patches; ++round) {
        const double before = search.highest_pace();
        search.measure_highest();
        if (search.settled() || search.highest_pace() > 0.99 * before) break;
    }
    return search.result();
}

}  // namespace fieldkiln::maxwell
