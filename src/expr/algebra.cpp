#include "algebra.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fieldkiln/expr/parse.hpp>
#include <map>

#include "operations.hpp"

namespace fieldkiln::expr {
namespace {

using Arguments = const std::vector<Value>&;

[[noreturn]] void misfit(Arguments operands) {
    std::string shapes;
    for (const Value& operand : operands) shapes += (shapes.empty() ? "" : " and ") + describe(operand.shape);
    throw InputError("this operation does not apply to " + shapes);
}

/// Sums over the last index of the first argument and the first index of the second.
Value dot(Arguments v) {
    const Value& a = v[0];
    const Value& b = v[1];
    if (a.shape.empty() || b.shape.empty() || a.shape.back() != b.shape.front() || a.entries.empty()) misfit(v);
    const std::size_t inner = b.shape.front();
    const std::size_t columns = b.entries.size() / inner;
    if (a.entries.size() * columns > max_work) throw InputError("the product is too large");
    Value product({a.shape.begin(), a.shape.end() - 1}, std::vector<Scalar>(a.entries.size() / inner * columns));
    product.shape.insert(product.shape.end(), b.shape.begin() + 1, b.shape.end());
    for (std::size_t i = 0; i < product.entries.size(); ++i) {
        for (std::size_t k = 0; k < inner; ++k) {
            Scalar& sum = product.entries[i];
            sum = sum + a.entries[i / columns * inner + k] * b.entries[k * columns + i % columns];
            if (sum.depth() > max_depth) throw InputError("the product is too large");
        }
    }
    return product;
}

Value inner(Arguments v) {
    if (v[0].shape != v[1].shape) misfit(v);
    const Shape flat{v[0].entries.size()};
    return dot({{flat, v[0].entries}, {flat, v[1].entries}});
}

Value cross(Arguments v) {
    if (v[0].shape != Shape{3} || v[1].shape != Shape{3}) misfit(v);
    const auto& a = v[0].entries;
    const auto& b = v[1].entries;
    return {{3}, {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

/// sin(a) / a, and 1 at 0.
Value sinc(Arguments v) {
    return combine(Op::conditional, {v[0], combine(Op::divide, {combine(Op::sin, v), v[0]}), Scalar(1)});
}

struct Function {
    std::size_t arity;
    std::function<Value(Arguments)> apply;
    bool folds = false;  ///< takes any number of further arguments, as in max(a, b, c)
};

const std::map<std::string_view, Function>& functions() {
    static const auto table = [] {
        std::map<std::string_view, Function> all{
            {"gt", {2, [](Arguments v) { return combine(Op::less, {v[1], v[0]}); }}},
            {"ge", {2, [](Arguments v) { return combine(Op::less_equal, {v[1], v[0]}); }}},
            {"sinc", {1, sinc}},
            {"dot", {2, dot}},
            {"inner", {2, inner}},
            {"cross", {2, cross}},
            {"norm", {1, [](Arguments v) { return combine(Op::sqrt, {inner({v[0], v[0]})}); }}},
            {"as_vector", {1, [](Arguments v) { return v[0]; }}},
        };
        for (const Operation& entry : operations()) {
            const Op op = entry.op;
            if (entry.name.empty()) continue;
            all[entry.name] = {entry.arity, [op](Arguments v) { return combine(op, v); },
                               op == Op::min || op == Op::max || op == Op::hypot};
        }
        all["ln"] = all["log"];
        all["min_value"] = all["min"];
        all["max_value"] = all["max"];
        all["as_matrix"] = all["as_vector"];
        return all;
    }();
    return table;
}

bool fits(Op op, Arguments v) {
    const auto scalar = [](const Value& value) { return value.shape.empty(); };
    switch (op) {
        case Op::add:
        case Op::subtract: return v[0].shape == v[1].shape;
        case Op::multiply: return scalar(v[0]) || scalar(v[1]);
        case Op::divide: return scalar(v[1]);
        case Op::negate: return true;
        case Op::conditional: return scalar(v[0]) && v[1].shape == v[2].shape;
        default: return std::ranges::all_of(v, scalar);
    }
}

}  // namespace

Value combine(Op op, const std::vector<Value>& operands) {
    if (op == Op::multiply && operands[0].shape.size() == 2 && !operands[1].shape.empty()) return dot(operands);
    if (!fits(op, operands)) misfit(operands);
    Value result = std::ranges::max(operands, {}, [](const Value& value) { return value.shape.size(); });
    for (std::size_t i = 0; i < result.entries.size(); ++i) {
        std::vector<Scalar> scalars;
        scalars.reserve(operands.size());
        for (const Value& operand : operands) scalars.push_back(operand.entries[operand.shape.empty() ? 0 : i]);
        result.entries[i] = Scalar::apply(op, std::move(scalars));
        if (result.entries[i].depth() > max_depth) {
            throw InputError(fmt::format("more than {} operations in a row; group the terms in brackets", max_depth));
        }
    }
    return result;
}

const std::vector<std::string>& function_names() {
    static const auto names = [] {
        std::vector<std::string> all;
        for (const auto& entry : functions()) all.emplace_back(entry.first);
        return all;
    }();
    return names;
}

Value call_function(std::string_view name, const std::vector<Value>& arguments) {
    const Function& function = functions().at(name);
    if (arguments.size() < function.arity || (arguments.size() > function.arity && !function.folds)) {
        throw InputError(fmt::format("{} takes {} argument(s), not {}", name, function.arity, arguments.size()));
    }
    if (!function.folds) return function.apply(arguments);
    Value result = arguments.front();
    for (std::size_t i = 1; i < arguments.size(); ++i) result = function.apply({result, arguments[i]});
    return result;
}

}  // namespace fieldkiln::expr
