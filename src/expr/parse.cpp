// Recursive descent with Python's precedence, one function a level. Values are built as the text is read.
#include <fieldkiln/expr/parse.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fieldkiln/runtime/text.hpp>
#include <numbers>

#include "algebra.hpp"

namespace fieldkiln::expr {
namespace {

constexpr std::array<std::string_view, 4> variable_names{"x", "y", "z", "t"};
constexpr std::array<std::string_view, 4> reserved_words{"pi", "and", "or", "not"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool in_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c); }

bool holds(const auto& names, std::string_view name) { return std::ranges::find(names, name) != names.end(); }

class Parser {
public:
    Parser(std::string_view text, const Scope& scope) : text_(text), scope_(scope) {}

    Value whole() {
        if (text_.size() > max_length) fail(fmt::format("the expression is longer than {} characters", max_length));
        Value value = disjunction();
        if (accept(",")) fail("unexpected ','; decimals take a point, and lists go in [ ]");
        if (at_ < text_.size()) fail("expected an operator");
        return value;
    }

private:
    [[noreturn]] void fail(const std::string& problem) const {
        const std::size_t from = text_.size() > 80 && at_ > 40 ? at_ - 40 : 0;
        throw SyntaxError(fmt::format("{} (column {} of \"{}{}{}\")", problem, at_ + 1, from > 0 ? "..." : "",
                                      text_.substr(from, 80), text_.size() > from + 80 ? "..." : ""));
    }

    /// Runs a piece of algebra, adding the position to its complaints.
    Value checked(const std::function<Value()>& algebra) {
        try {
            Value value = algebra();
            work_ += value.entries.size();
            if (work_ <= max_work) return value;
        } catch (const InputError& error) {
            fail(error.what());
        }
        fail("the expression is too large");
    }

    Value apply(Op op, const std::vector<Value>& operands) {
        return checked([&] { return combine(op, operands); });
    }

    std::string_view rest() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return text_.substr(at_);
    }

    bool accept(std::string_view token) {
        const std::string_view ahead = rest();
        if (!ahead.starts_with(token)) return false;
        if (in_name(token.back()) && ahead.size() > token.size() && in_name(ahead[token.size()])) return false;
        at_ += token.size();
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) fail(fmt::format("expected '{}'", token));
    }

    Value nested(Value (Parser::*level)()) {
        if (++nesting_ > max_nesting) fail(fmt::format("nested more than {} deep", max_nesting));
        Value value = (this->*level)();
        --nesting_;
        return value;
    }

    Value left_to_right(Value (Parser::*operand)(), std::initializer_list<std::pair<std::string_view, Op>> operators) {
        Value value = (this->*operand)();
        for (;;) {
            const auto* found = std::ranges::find_if(operators, [&](const auto& entry) { return accept(entry.first); });
            if (found == operators.end()) return value;
            value = apply(found->second, {value, (this->*operand)()});
        }
    }

    Value disjunction() { return left_to_right(&Parser::conjunction, {{"or", Op::either}}); }
    Value conjunction() { return left_to_right(&Parser::negation, {{"and", Op::both}}); }
    Value negation() {
        if (!accept("not")) return comparison();
        return apply(Op::logical_not, {nested(&Parser::negation)});
    }

    /// a < b < c means a < b and b < c.
    Value comparison() {
        using Relation = std::pair<std::string_view, std::string_view>;
        static constexpr std::array<Relation, 6> relations{
            {{"<=", "le"}, {">=", "ge"}, {"==", "eq"}, {"!=", "ne"}, {"<", "lt"}, {">", "gt"}}};
        Value left = sum();
        Value result = left;
        for (bool first = true;; first = false) {
            const auto* found =
                std::ranges::find_if(relations, [&](const Relation& entry) { return accept(entry.first); });
            if (found == relations.end()) return result;
            const Value right = sum();
            const Value holds = checked([&] { return call_function(found->second, {left, right}); });
            result = first ? holds : apply(Op::both, {result, holds});
            left = right;
        }
    }

    Value sum() { return left_to_right(&Parser::product, {{"+", Op::add}, {"-", Op::subtract}}); }
    Value product() {
        return left_to_right(&Parser::signed_power, {{"*", Op::multiply}, {"/", Op::divide}, {"%", Op::modulo}});
    }

    Value signed_power() {
        if (accept("-")) return apply(Op::negate, {nested(&Parser::signed_power)});
        if (accept("+")) return nested(&Parser::signed_power);
        Value base = indexed();
        if (!accept("**") && !accept("^")) return base;
        const Value exponent = nested(&Parser::signed_power);
        return apply(Op::power, {base, exponent});
    }

    Value indexed() {
        Value value = primary();
        while (accept("[")) {
            for (const Value& index : items("]")) value = checked([&] { return value.item(whole_number(index)); });
        }
        return value;
    }

    static std::size_t whole_number(const Value& index) {
        const bool constant = index.shape.empty() && index.entries[0].op() == Op::number;
        const double number = constant ? index.entries[0].number() : -1;
        if (number < 0 || number > 1e9 || number != std::floor(number)) {
            throw InputError("an index must be a constant whole number, from 0");
        }
        return static_cast<std::size_t>(number);
    }

    /// One or more values, separated by commas, up to the closing bracket.
    std::vector<Value> items(std::string_view closing) {
        std::vector<Value> values{nested(&Parser::disjunction)};
        while (accept(",") && !rest().starts_with(closing)) values.push_back(nested(&Parser::disjunction));
        expect(closing);
        return values;
    }

    Value primary() {
        for (const auto& [opening, closing] : {std::pair{"(", ")"}, {"[", "]"}}) {
            if (!accept(opening)) continue;
            const std::vector<Value> values = items(closing);
            return values.size() == 1 && *opening == '(' ? values[0] : checked([&] { return Value::stack(values); });
        }
        const std::string_view ahead = rest();
        if (!ahead.empty() && (is_digit(ahead[0]) || ahead[0] == '.')) return number(ahead);
        const std::string word(ahead.begin(), std::ranges::find_if_not(ahead, in_name));
        if (word.empty()) fail("expected a number, a name or '('");
        return named(word);
    }

    Value number(std::string_view ahead) {
        double value = 0;
        const auto [end, status] = std::from_chars(ahead.data(), ahead.data() + ahead.size(), value);
        if (status != std::errc{}) fail("expected a number within the range of double precision");
        at_ += static_cast<std::size_t>(end - ahead.data());
        return Scalar(value);
    }

    Value named(const std::string& word) {
        if (holds(scope_.names, word)) return from_scope(word);
        const auto* variable = std::ranges::find(variable_names, word);
        const bool function = holds(function_names(), word);
        if (variable == variable_names.end() && !function && word != "pi") {
            std::vector<std::string> known = scope_.names;
            known.emplace_back("pi");
            known.insert(known.end(), function_names().begin(), function_names().end());
            fail(fmt::format("unknown name '{}'{}", word, runtime::did_you_mean(word, known)));
        }
        const auto index = static_cast<Variable>(variable - variable_names.begin());
        if (variable != variable_names.end() && (scope_.variables & only(index)) == 0) {
            fail(fmt::format("this value cannot depend on {}", word));
        }
        at_ += word.size();
        if (function) {
            expect("(");
            const std::vector<Value> arguments = items(")");
            return checked([&] { return call_function(word, arguments); });
        }
        if (word == "x" && rest().starts_with('['))
            return {{3}, {Scalar(Variable::x), Scalar(Variable::y), Scalar(Variable::z)}};
        if (variable != variable_names.end()) return Scalar(index);
        return Scalar(std::numbers::pi);
    }

    Value from_scope(const std::string& word) {
        Value value = scope_.value_of(word);
        if (std::ranges::any_of(value.entries,
                                [&](const Scalar& entry) { return (entry.uses() & ~scope_.variables) != 0; }))
            fail(fmt::format("'{}' is a map, and this value cannot depend on position", word));
        at_ += word.size();
        return checked([&] { return value; });
    }

    std::string_view text_;
    const Scope& scope_;
    std::size_t at_ = 0;
    std::size_t nesting_ = 0;
    std::size_t work_ = 0;
};

}  // namespace

Value parse(std::string_view text, const Scope& scope) { return Parser(text, scope).whole(); }

bool can_name_constant(std::string_view name) {
    return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, in_name) && !holds(variable_names, name) &&
           !holds(reserved_words, name) && !holds(function_names(), name);
}

}  // namespace fieldkiln::expr
