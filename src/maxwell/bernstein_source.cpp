// The sparse factors are those of Chan and Warburton.
#include "bernstein_source.hpp"

#include <fmt/format.h>

#include <fieldkiln/maxwell/basis.hpp>
#include <map>

namespace fieldkiln::maxwell {
namespace {

using Lines = std::vector<std::string>;

Powers moved(Powers powers, int coordinate, int by) {
    powers[coordinate] += by;
    return powers;
}

std::string times(double factor, const std::string& value) {
    return factor == 1 ? value : fmt::format("REAL_C({:.17e}) * {}", factor, value);
}

// The curl has one degree less, and takes four coefficients for each of its own. Raising the degree takes four more.
void write_curl(Lines& lines, int order) {
    for (std::size_t node = 0; node < cell_nodes(order - 1); ++node)
        lines.push_back(fmt::format("Type w{} = 0;", node));
    for (const Powers& powers : powers_of(order)) {
        lines.push_back(fmt::format("{{ const Type u = NEXT({0}), v = LAST({0});", node_of(powers)));
        for (int i = 0; i < 4; ++i) {
            if (powers[i] == 0) continue;
            lines.push_back(
                fmt::format("w{0} += of_next[{1}] * u; w{0} += of_last[{1}] * v;", node_of(moved(powers, i, -1)), i));
        }
        lines.emplace_back("}");
    }
    for (const Powers& powers : powers_of(order)) {
        Lines terms;
        for (int i = 0; i < 4; ++i) {
            if (powers[i] > 0) terms.push_back(times(powers[i], fmt::format("w{}", node_of(moved(powers, i, -1)))));
        }
        lines.push_back(fmt::format("rate[{}] = {};", node_of(powers), fmt::join(terms, " + ")));
    }
}

// Three times the lift onto the face's own nodes, divided by the multinomial: raise the degree and transpose that.
std::string lift_onto_face(const Powers& powers, std::size_t first_trace) {
    std::map<std::size_t, double> row;
    for (int i = 0; i < 3; ++i) {
        const Powers raised = moved(powers, i, 1);
        for (int k = 0; k < 3; ++k) {
            if (raised[k] > 0) row[node_of(moved(raised, k, -1))] += raised[i] * raised[k] / multinomial(powers);
        }
    }
    Lines terms;
    for (const auto& [node, factor] : row) terms.push_back(times(factor, fmt::format("FLUX({})", first_trace + node)));
    return fmt::format("{}", fmt::join(terms, " + "));
}

// Each layer of nodes parallel to the face follows from the one before by sums of three.
void write_lift(Lines& lines, int order, int face) {
    lines.emplace_back("{");
    for (int layer = 0; layer <= order; ++layer) {
        const double factor = (layer % 2 == 0 ? 1 : -1) * multinomial({layer, order - layer, 0, 0}) / (1 + layer);
        for (const Powers& powers : powers_of(order - layer)) {
            if (powers[3] > 0) break;
            const auto above = [&](int i) { return fmt::format("v{}_{}", layer - 1, node_of(moved(powers, i, 1))); };
            const std::string name = fmt::format("v{}_{}", layer, node_of(powers));
            const std::string value = layer == 0 ? lift_onto_face(powers, face * face_nodes(order))
                                                 : fmt::format("{} + {} + {}", above(0), above(1), above(2));
            Powers in_cell{layer, layer, layer, layer};
            for (int i = 0; i < 3; ++i) in_cell[i + (i >= face ? 1 : 0)] = powers[i];
            lines.push_back(fmt::format("const Type {} = {}; rate[{}] += {};", name, value, node_of(in_cell),
                                        times(factor * multinomial(powers), name)));
        }
    }
    lines.emplace_back("}");
}

}  // namespace

std::string bernstein_source(int order) {
    Lines lines{"#define BERNSTEIN_RATE(Type)"};
    write_curl(lines, order);
    for (int face = 0; face < 4; ++face) write_lift(lines, order, face);
    return fmt::format("{}\n", fmt::join(lines, " \\\n"));
}

}  // namespace fieldkiln::maxwell
