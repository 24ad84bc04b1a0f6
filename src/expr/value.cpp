#include <fieldkiln/expr/value.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::expr {

std::string describe(const Shape& shape) {
    if (shape.empty()) return "a scalar";
    return shape == Shape{1} ? "a list of 1 value" : fmt::format("{} values", fmt::join(shape, " x "));
}

Value Value::stack(const std::vector<Value>& items) {
    Value stacked(items.empty() ? Shape{} : items.front().shape, {});
    for (const Value& item : items) {
        if (item.shape != stacked.shape) {
            throw InputError(fmt::format("a list mixes {} and {}", describe(stacked.shape), describe(item.shape)));
        }
        stacked.entries.insert(stacked.entries.end(), item.entries.begin(), item.entries.end());
    }
    stacked.shape.insert(stacked.shape.begin(), items.size());
    return stacked;
}

Value Value::item(std::size_t index) const {
    if (shape.empty() || index >= shape.front()) {
        throw InputError(fmt::format("there is no index {} in {}", index, describe(shape)));
    }
    const auto size = static_cast<std::ptrdiff_t>(entries.size() / shape.front());
    const auto first = entries.begin() + static_cast<std::ptrdiff_t>(index) * size;
    return {{shape.begin() + 1, shape.end()}, {first, first + size}};
}

}  // namespace fieldkiln::expr
