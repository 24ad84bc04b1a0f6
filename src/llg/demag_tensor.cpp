// N_ij = -V / (4 pi) d_i d_j <1 / r>, the mean being over both cells. Newell's closed form of this cancels like r^6,
// so we use 1 / r = 2 / sqrt(pi) * (the integral of exp(-t^2 r^2) over t > 0) instead. A Gaussian is a product over the
// axes, and so are its mean and its sum over periodic images. Only the integral over t is done numerically.
#include <algorithm>
#include <fieldkiln/llg/demag_tensor.hpp>
#include <fieldkiln/runtime/parallel.hpp>
#include <numeric>

#include "cell_gaussian.hpp"

namespace fieldkiln::llg {
namespace {

using Offset = std::array<std::ptrdiff_t, 3>;

/// How often each component differentiates along x, y and z.
constexpr std::array<std::array<std::size_t, 3>, 6> orders{
    {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}}};

/// Consecutive offsets along one axis. Three of them make a block, which has a quadrature rule of its own.
struct Range {
    double cell_size;
    std::ptrdiff_t first;
    std::ptrdiff_t last;
    std::ptrdiff_t period;  ///< 0 on an open axis

    [[nodiscard]] double gap(std::ptrdiff_t offset) const { return cell_size * cells_between(offset, period); }
    /// No more than the distance between any two points of the cells.
    [[nodiscard]] double nearest() const { return std::min(gap(first), gap(last)); }
    /// The longest scale of the integrand. A sum over images goes on changing up to a few periods.
    [[nodiscard]] double farthest() const {
        return period > 0 ? 4 * cell_size * static_cast<double>(period) : gap(last) + 2 * cell_size;
    }
};
using Block = std::array<Range, 3>;

struct Node {
    double t;
    double weight;  ///< with N's constant factor
};

/// The trapezoid rule in u, where t = exp(u - exp(-u)) / farthest: even steps in log t over all the distances in the
/// block, and ever longer ones towards t = 0.
std::vector<Node> quadrature(const Block& block) {
    constexpr double step = 0.125;  // the error falls like exp(-pi^2 / (2 step))
    constexpr double start = -3.5;  // t farthest = 1e-16
    const auto& [x, y, z] = block;
    const double farthest = length({x.farthest(), y.farthest(), z.farthest()});
    // Between cells that touch, the rest of the integral falls only like 1 / t.
    const double touching = 1e-14 * std::min({x.cell_size, y.cell_size, z.cell_size});
    const double nearest = std::max(touching, length({x.nearest(), y.nearest(), z.nearest()}));
    const double factor = -x.cell_size * y.cell_size * z.cell_size / (2 * std::pow(std::numbers::pi, 1.5));
    std::vector<Node> nodes;
    for (int i = 0;; ++i) {
        const double u = start + i * step;
        const double t = std::exp(u - std::exp(-u)) / farthest;
        if (!(t * nearest < gaussian_reach)) return nodes;
        nodes.push_back({t, factor * step * t * (1 + std::exp(-u))});
    }
}

/// One axis's factor of the integrand at one offset: [order of the derivative][node], up to the last node in reach.
using Factor = std::array<std::vector<double>, 3>;

std::vector<Factor> factors(const Range& range, const std::vector<Node>& nodes) {
    const double size = range.cell_size;
    std::vector<Factor> all;
    for (std::ptrdiff_t offset = range.first; offset <= range.last; ++offset) {
        Factor& factor = all.emplace_back();
        for (std::vector<double>& values : factor) values.reserve(nodes.size());
        for (const Node& node : nodes) {
            if (node.t * range.gap(offset) > gaussian_reach) break;
            const auto [value, first, second] = cell_gaussian(node.t * size, offset, range.period);
            factor[0].push_back(value);
            factor[1].push_back(first / size);
            factor[2].push_back(second / (size * size));
        }
    }
    return all;
}

/// The sum of a[i] b[i] as far as both go.
double overlap(const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.begin() + std::min(std::ssize(a), std::ssize(b)), b.begin(), 0.0);
}

/// Calls store(component, offset, value) for the given components, throughout the block.
template <class Store>
void integrate(const Block& block, const std::vector<std::size_t>& components, const Store& store) {
    const std::vector<Node> nodes = quadrature(block);
    const std::vector<Factor> along_x = factors(block[0], nodes);
    const std::vector<Factor> along_y = factors(block[1], nodes);
    const std::vector<Factor> along_z = factors(block[2], nodes);
    std::vector<double> row;  // all of the integrand that does not depend on x
    for (const std::size_t component : components) {
        const auto [order_x, order_y, order_z] = orders[component];
        for (std::ptrdiff_t k = 0; k < std::ssize(along_z); ++k) {
            for (std::ptrdiff_t j = 0; j < std::ssize(along_y); ++j) {
                const std::vector<double>& y = along_y[j][order_y];
                const std::vector<double>& z = along_z[k][order_z];
                row.resize(std::min(y.size(), z.size()));
                for (std::size_t n = 0; n < row.size(); ++n) row[n] = nodes[n].weight * y[n] * z[n];
                for (std::ptrdiff_t i = 0; i < std::ssize(along_x); ++i) {
                    store(component, Offset{block[0].first + i, block[1].first + j, block[2].first + k},
                          overlap(row, along_x[i][order_x]));
                }
            }
        }
    }
}

/// Large enough to repay their factors, small enough for the cache. They do not depend on the number of threads.
std::vector<Block> blocks_of(const Grid& grid) {
    const auto ranges = [&](std::size_t axis, std::ptrdiff_t longest) {
        const auto cells = static_cast<std::ptrdiff_t>(grid.cells[axis]);
        const std::ptrdiff_t period = grid.periodic[axis] ? cells : 0;
        std::vector<Range> all;
        for (std::ptrdiff_t first = 0; first < cells; first += longest) {
            all.push_back({grid.cell_size[axis], first, std::min(first + longest, cells) - 1, period});
        }
        return all;
    };
    std::vector<Block> blocks;
    for (const Range& z : ranges(2, 16)) {
        for (const Range& y : ranges(1, 256)) {
            for (const Range& x : ranges(0, 256)) blocks.push_back({x, y, z});
        }
    }
    return blocks;
}

}  // namespace

SymmetricTensor cell_tensor(const Vector& cell_size, const Offset& offset) {
    Block block{};
    for (std::size_t axis = 0; axis < 3; ++axis) block[axis] = {cell_size[axis], offset[axis], offset[axis], 0};
    SymmetricTensor tensor{};
    integrate(block, {0, 1, 2, 3, 4, 5},
              [&](std::size_t component, const Offset&, double value) { tensor[component] = value; });
    return tensor;
}

std::array<std::vector<double>, 6> demag_tensor(const Grid& grid) {
    std::array<std::vector<double>, 6> tensor;
    std::vector<std::size_t> components;
    for (std::size_t component = 0; component < tensor.size(); ++component) {
        const auto vanishes = [&](std::size_t axis) { return orders[component][axis] == 1 && grid.cells[axis] == 1; };
        if (vanishes(0) || vanishes(1) || vanishes(2)) continue;
        components.push_back(component);
        tensor[component].resize(grid.count());
    }
    const auto store = [&](std::size_t component, const Offset& at, double value) {
        tensor[component][(at[2] * grid.cells[1] + at[1]) * grid.cells[0] + at[0]] = value;
    };
    const std::vector<Block> blocks = blocks_of(grid);
    runtime::parallel_for(blocks.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) integrate(blocks[i], components, store);
    });
    return tensor;
}

}  // namespace fieldkiln::llg
