#pragma once

#include <fieldkiln/expr/scalar.hpp>
#include <string>

namespace fieldkiln::expr {

/// Empty for a scalar, {n} for a vector, {rows, columns} for a matrix.
using Shape = std::vector<std::size_t>;

/// "a scalar", "3 values", "2 x 3 values"
[[nodiscard]] std::string describe(const Shape& shape);

/// A scalar, vector or matrix of expressions.
struct Value {
    Value(Scalar scalar = {}) : entries{std::move(scalar)} {}  // implicit: a scalar is a value
    Value(Shape dimensions, std::vector<Scalar> values) : shape(std::move(dimensions)), entries(std::move(values)) {}

    /// One more dimension, in front. Throws InputError unless the items have one shape.
    [[nodiscard]] static Value stack(const std::vector<Value>& items);
    /// Item `index` along the first dimension. Throws InputError if there is none.
    [[nodiscard]] Value item(std::size_t index) const;

    Shape shape;
    std::vector<Scalar> entries;  ///< row by row
};

}  // namespace fieldkiln::expr
