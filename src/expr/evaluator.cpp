#include <fieldkiln/expr/evaluator.hpp>

#include <functional>
#include <limits>
#include <unordered_map>

#include "operations.hpp"

namespace fieldkiln::expr {

Evaluator::Evaluator(std::span<const Scalar> expressions)
    : slots_(Point{}.size(), std::numeric_limits<double>::quiet_NaN()), values_(expressions.size()) {
    std::unordered_map<const void*, std::size_t> known;
    const std::function<std::size_t(const Scalar&)> slot_of = [&](const Scalar& node) {
        if (node.op() == Op::variable) return static_cast<std::size_t>(node.number());
        if (const auto found = known.find(node.identity()); found != known.end()) return found->second;
        std::array<std::size_t, 3> operands{};
        for (std::size_t i = 0; i < node.operands().size(); ++i) operands[i] = slot_of(node.operands()[i]);
        if (node.op() == Op::sampled) samplers_.emplace_back(node.sampler(), slots_.size());
        if (!node.operands().empty())
            instructions_.push_back({operation(node.op()).host, node.uses(), slots_.size(), operands});
        slots_.push_back(node.number());
        return known[node.identity()] = slots_.size() - 1;
    };
    for (const Scalar& expression : expressions) outputs_.push_back(slot_of(expression));
}

std::span<const double> Evaluator::operator()(const Point& point) {
    Variables changed = 0;
    for (std::size_t i = 0; i < point.size(); ++i) {
        if (slots_[i] != point[i]) changed |= 1U << i;  // always so at first, when the slots hold NaN
        slots_[i] = point[i];
    }
    if ((changed & position_variables) != 0) {
        for (const auto& [sampler, slot] : samplers_) slots_[slot] = sampler(point[0], point[1], point[2]);
    }
    for (const auto& [function, uses, result, operands] : instructions_) {
        if ((uses & changed) != 0)
            slots_[result] = function(slots_[operands[0]], slots_[operands[1]], slots_[operands[2]]);
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) values_[i] = slots_[outputs_[i]];
    return values_;
}

}  // namespace fieldkiln::expr
