#include <fieldkiln/expr/opencl.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "operations.hpp"

namespace fieldkiln::expr {
namespace {

/// Writes one statement per operation.
class Emitter {
public:
    /// The C expression that stands for `node`: a name or an array element.
    std::string emit(const Scalar& node) {
        if (const auto found = names_.find(node.identity()); found != names_.end()) return found->second;
        return names_[node.identity()] = define(node);
    }

    std::string statements;
    std::vector<Scalar> fields;
    std::vector<Scalar> parameters;

private:
    std::string define(const Scalar& node) {
        if ((node.uses() & position_variables) == 0) {
            parameters.push_back(node);
            return fmt::format("parameters[{}]", parameters.size() - 1);
        }
        if ((node.uses() & only(Variable::t)) == 0) {
            fields.push_back(node);
            return fmt::format("samples[{} * stride]", fields.size() - 1);
        }
        const std::string formula = formula_of(node);
        std::string name = fmt::format("v{}", names_.size());
        statements += fmt::format("    const real {} = {};\n", name, formula);
        return name;
    }

    std::string formula_of(const Scalar& node) {
        // pow is a hundred times slower than a product on some CPU drivers.
        for (const std::size_t exponent : {2, 3, 4}) {
            if (node.op() == Op::power && node.operands()[1].is(static_cast<double>(exponent))) {
                return fmt::format("{}", fmt::join(std::vector(exponent, emit(node.operands()[0])), " * "));
            }
        }
        std::array<std::string, 3> operands;
        for (std::size_t i = 0; i < node.operands().size(); ++i) operands[i] = emit(node.operands()[i]);
        return fmt::format(fmt::runtime(operation(node.op()).opencl), operands[0], operands[1], operands[2]);
    }

    std::unordered_map<const void*, std::string> names_;
};

}  // namespace

OpenClFunction to_opencl(const Scalar& expression, const std::string& name) {
    Emitter emitter;
    const std::string result = emitter.emit(expression);
    return {fmt::format("INLINE real {}(global const real* samples, const size_t stride, const real* parameters) {{\n"
                        "{}    return {};\n}}\n",
                        name, emitter.statements, result),
            std::move(emitter.fields), std::move(emitter.parameters)};
}

}  // namespace fieldkiln::expr
