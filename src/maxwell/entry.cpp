#include "entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/driver/mesh_keys.hpp>

namespace fieldkiln::maxwell {
namespace {

template <class Item>
std::vector<Item> union_of(const std::vector<std::size_t>& groups, const mesh::Tetrahedra& mesh,
                           const std::vector<Item>& (mesh::Tetrahedra::*items_of)(std::size_t) const) {
    std::vector<Item> all;
    for (const std::size_t group : groups) std::ranges::copy((mesh.*items_of)(group), std::back_inserter(all));
    if (groups.size() > 1) std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

}  // namespace

std::string Entry::key(std::string_view name) const {
    return fmt::format("{}{}{}", path_, path_.empty() || name.empty() ? "" : ".", name);
}

std::vector<Entry> Entry::tables(std::string_view name) const {
    std::vector<Entry> all;
    for (std::size_t i = 0; i < input_->count(key(name)); ++i) all.push_back(table(fmt::format("{}.{}", name, i)));
    return all;
}

double Entry::number(std::string_view name, double fallback) const {
    input_->set_default(key(name), fmt::format("{:#}", fallback));
    return number(name);
}

Point Entry::vector(std::string_view name) const {
    const std::vector<double> v = numbers(name);
    if (v == std::vector<double>(3)) fail(name, "must not be zero");
    return {v[0], v[1], v[2]};
}

Point Entry::position(std::string_view name) const {
    const std::vector<double> v = numbers(name);
    const double unit = driver::mesh_unit(*input_);
    return {v[0] * unit, v[1] * unit, v[2] * unit};
}

Band Entry::band() const {
    const std::vector<double> ends = numbers("band");
    if (!(ends[0] < ends[1])) fail("band", "expected the lower frequency, then a higher one");
    return {ends[0], ends[1]};
}

std::vector<Index> Entry::cells(const mesh::Tetrahedra& mesh, std::string_view name) const {
    return union_of(driver::find_groups(*input_, key(name), mesh.groups(), 3), mesh, &mesh::Tetrahedra::cells_of);
}

std::vector<Face> Entry::faces(const mesh::Tetrahedra& mesh) const {
    return union_of(driver::find_groups(*input_, key("groups"), mesh.groups(), 2), mesh, &mesh::Tetrahedra::faces_of);
}

void Entry::require(Names needed, Names allowed) const {
    std::vector<std::string_view> own(needed);
    own.insert(own.end(), allowed);
    for (const std::string& name : input_->names(path_)) {
        if (name == "kind" || std::ranges::find(own, name) != own.end()) continue;
        fail(name, fmt::format("does not go with kind = \"{}\", which takes {}", choice("kind"), fmt::join(own, ", ")));
    }
    for (const std::string_view name : needed) {
        if (!has(name)) fail(name, fmt::format("missing; kind = \"{}\" needs it", choice("kind")));
    }
}

Sampled::Sampled(Entry entry, std::string name)
    : entry_(std::move(entry)),
      name_(std::move(name)),
      unit_(driver::mesh_unit(entry_.input())),
      value_(entry_.input().expression(entry_.key(name_))),
      evaluator_(value_.entries),
      uniform_(std::ranges::all_of(value_.entries, [](const expr::Scalar& part) { return part.uses() == 0; })) {}

std::span<const double> Sampled::values(const Point& position) {
    const expr::Point at{position[0] / unit_, position[1] / unit_, position[2] / unit_, 0};
    const std::span<const double> all = evaluator_(at);
    if (!std::ranges::all_of(all, [](double value) { return std::isfinite(value); }))
        entry_.fail(name_, fmt::format("is not finite at ({:.6g}, {:.6g}, {:.6g})", at[0], at[1], at[2]));
    return all;
}

Point Sampled::vector(const Point& position) {
    const std::span<const double> v = values(position);
    return {v[0], v[1], v[2]};
}

}  // namespace fieldkiln::maxwell
