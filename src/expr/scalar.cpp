#include <fieldkiln/expr/scalar.hpp>

#include <algorithm>
#include <optional>

#include "operations.hpp"

namespace fieldkiln::expr {
namespace {

/// The result, where an operand makes the operation trivial.
std::optional<Scalar> shortcut(Op op, const std::vector<Scalar>& operands) {
    const Scalar& a = operands.front();
    const Scalar& b = operands.back();
    if (op == Op::conditional && a.op() == Op::number) return operands[a.is(0) ? 2 : 1];
    if ((op == Op::add || op == Op::subtract) && b.is(0)) return a;
    if ((op == Op::multiply || op == Op::divide || op == Op::power) && b.is(1)) return a;
    if ((op == Op::add && a.is(0)) || (op == Op::multiply && a.is(1))) return b;
    if ((op == Op::multiply && (a.is(0) || b.is(0))) || (op == Op::divide && a.is(0))) return 0.0;
    return std::nullopt;
}

}  // namespace

struct Scalar::Node {
    Op op;
    double number = 0;
    Variables uses = 0;
    std::size_t depth = 0;
    std::vector<Scalar> operands;
    Sampler sampler;
};

Scalar::Scalar(double number) : node_(std::make_shared<Node>(Node{Op::number, number})) {}

Scalar::Scalar(Variable variable)
    : node_(std::make_shared<Node>(Node{Op::variable, static_cast<double>(variable), only(variable)})) {}

Scalar Scalar::sampled(Sampler sampler) {
    Scalar leaf;
    leaf.node_ =
        std::make_shared<Node>(Node{.op = Op::sampled, .uses = position_variables, .sampler = std::move(sampler)});
    return leaf;
}

Scalar Scalar::apply(Op op, std::vector<Scalar> operands) {
    Node node{op};
    std::array<double, 3> numbers{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
        node.uses |= operands[i].uses();
        node.depth = std::max(node.depth, operands[i].depth() + 1);
        numbers.at(i) = operands[i].number();
    }
    if (node.uses == 0) return operation(op).host(numbers[0], numbers[1], numbers[2]);
    if (const auto simple = shortcut(op, operands)) return *simple;
    node.operands = std::move(operands);
    Scalar result;
    result.node_ = std::make_shared<Node>(std::move(node));
    return result;
}

Op Scalar::op() const noexcept { return node_->op; }
const std::vector<Scalar>& Scalar::operands() const noexcept { return node_->operands; }
double Scalar::number() const noexcept { return node_->number; }
const Sampler& Scalar::sampler() const noexcept { return node_->sampler; }
Variables Scalar::uses() const noexcept { return node_->uses; }
std::size_t Scalar::depth() const noexcept { return node_->depth; }

}  // namespace fieldkiln::expr
