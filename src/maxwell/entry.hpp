#pragma once

#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/io/case.hpp>
#include <fieldkiln/maxwell/signal.hpp>

namespace fieldkiln::maxwell {

/// One table of a case, such as "source.0". Every fault is an InputError at the line of its key.
class Entry {
public:
    using Names = std::initializer_list<std::string_view>;

    Entry(io::Case& input, std::string path) : input_(&input), path_(std::move(path)) {}

    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] std::string key(std::string_view name) const;
    [[nodiscard]] io::Case& input() const noexcept { return *input_; }
    [[nodiscard]] Entry table(std::string_view name) const { return {*input_, key(name)}; }
    [[nodiscard]] std::vector<Entry> tables(std::string_view name) const;

    [[nodiscard]] bool has(std::string_view name) const { return input_->has(key(name)); }
    [[nodiscard]] std::string choice(std::string_view name) const { return input_->choice(key(name)); }
    [[nodiscard]] double number(std::string_view name) const { return input_->number(key(name)); }
    [[nodiscard]] std::optional<double> optional(std::string_view name) const {
        return input_->optional_number(key(name));
    }
    /// Records `fallback` in the case if the key is absent.
    [[nodiscard]] double number(std::string_view name, double fallback) const;
    [[nodiscard]] std::vector<double> numbers(std::string_view name) const { return input_->numbers(key(name)); }
    /// Not zero.
    [[nodiscard]] Point vector(std::string_view name) const;
    /// In metres.
    [[nodiscard]] Point position(std::string_view name) const;
    [[nodiscard]] Band band() const;

    [[nodiscard]] std::vector<Index> cells(const mesh::Tetrahedra& mesh, std::string_view name = "groups") const;
    [[nodiscard]] std::vector<Face> faces(const mesh::Tetrahedra& mesh) const;

    /// Beside its `kind`, the table must have these keys and may have those.
    void require(Names needed, Names allowed = {}) const;
    /// An empty name stands for the table itself.
    [[noreturn]] void fail(std::string_view name, const std::string& problem) const {
        input_->fail(key(name), problem);
    }
    /// Lays a library's InputError at this key's door. `action` must not read the case.
    template <class Action>
    auto blame(std::string_view name, const Action& action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail(name, error.what());
        }
    }

private:
    io::Case* input_;
    std::string path_;
};

/// A key's expressions, at positions in metres. Each thread needs its own copy, and the case must outlive them.
class Sampled {
public:
    Sampled(Entry entry, std::string name);

    [[nodiscard]] bool uniform() const noexcept { return uniform_; }
    /// Both fail at the key if a value is not finite.
    [[nodiscard]] double number(const Point& position) { return values(position)[0]; }
    [[nodiscard]] Point vector(const Point& position);

private:
    [[nodiscard]] std::span<const double> values(const Point& position);

    Entry entry_;
    std::string name_;
    double unit_;
    expr::Value value_;
    expr::Evaluator evaluator_;
    bool uniform_;
};

[[nodiscard]] inline Point centre_of(const mesh::Tetrahedra& mesh, Index cell) {
    return mesh.position({cell, {0.25, 0.25, 0.25, 0.25}});
}

}  // namespace fieldkiln::maxwell
