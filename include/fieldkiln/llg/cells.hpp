#pragma once

#include <fieldkiln/llg/magnet.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <functional>
#include <optional>

namespace fieldkiln::llg {

/// An unphysical value. With no `parameter`, the fault is in the region's `where`.
class ParameterError : public InputError {
public:
    ParameterError(const std::string& problem, std::size_t in_region, std::optional<Parameter> of_parameter)
        : InputError(problem), region(in_region), parameter(of_parameter) {}

    std::size_t region;
    std::optional<Parameter> parameter;
};

/// A Magnet's expressions at the centres of its cells, [z][y][x], in double. A parameter that has one value wherever it
/// matters is kept as that one value, and so costs a kernel nothing.
class Cells {
public:
    /// Throws ParameterError, or InputError if no cell is magnetic.
    explicit Cells(Magnet magnet);

    [[nodiscard]] const Magnet& magnet() const noexcept { return magnet_; }
    [[nodiscard]] const Grid& grid() const noexcept { return magnet_.grid; }
    [[nodiscard]] std::size_t systems() const noexcept { return magnet_.temperatures.size(); }

    [[nodiscard]] bool has_holes() const noexcept { return holes_; }
    [[nodiscard]] bool occupied(std::size_t cell) const { return !holes_ || regions_[cell] != no_region; }
    /// Those along z that hold any magnet.
    [[nodiscard]] std::size_t layers() const noexcept { return layers_; }
    /// Magnetic cells in each region, and those that only the mask left empty.
    [[nodiscard]] const std::vector<std::size_t>& region_sizes() const noexcept { return region_sizes_; }
    [[nodiscard]] std::size_t masked() const noexcept { return masked_; }

    /// One value, or one per cell. Directions are unit vectors, and a parameter that depends on time is 0.
    [[nodiscard]] const std::vector<double>& values(Parameter parameter) const { return values_[parameter]; }
    [[nodiscard]] double at(Parameter parameter, std::size_t cell) const {
        return values_[parameter][values_[parameter].size() == 1 ? 0 : cell];
    }
    [[nodiscard]] Vector vector_at(Parameter first, std::size_t cell) const {
        return {at(first, cell), at(first + 1, cell), at(first + 2, cell)};
    }
    [[nodiscard]] bool depends_on_time(Parameter parameter) const;
    [[nodiscard]] bool depends_on_position(Parameter parameter) const;
    /// Whether any of `width` parameters is anywhere or at any time other than 0.
    [[nodiscard]] bool uses(Parameter first, std::size_t width = 1) const;
    [[nodiscard]] bool is_thermal() const;

    /// A cell's weight in means: Ms where that varies, else 1, and 0 if it is empty.
    [[nodiscard]] double weight(std::size_t cell) const {
        return !occupied(cell) ? 0 : depends_on_position(param::saturation) ? at(param::saturation, cell) : 1;
    }
    [[nodiscard]] double total_weight() const noexcept { return total_weight_; }
    /// The sum of Ms over the cells.
    [[nodiscard]] double total_saturation() const {
        return total_weight_ * (depends_on_position(param::saturation) ? 1 : at(param::saturation, 0));
    }

    /// Calls `visit` with a Model of each magnetic cell's material at 1 K, and the cell. A cell whose parameters are
    /// all those of the one before is passed over, unless `every` is set.
    void for_each_material(const std::function<void(const Model&, std::size_t cell)>& visit, bool every = false) const;
    /// The same batch as a Model, if it is one material in a uniform field, and no more.
    [[nodiscard]] std::optional<Model> as_model() const;

    /// Any expression of position, at every cell.
    [[nodiscard]] std::vector<double> sample(const expr::Scalar& expression) const;

private:
    static constexpr std::uint32_t no_region = UINT32_MAX;

    [[nodiscard]] std::size_t region_of(std::size_t cell) const { return regions_[regions_.size() == 1 ? 0 : cell]; }
    [[nodiscard]] const expr::Scalar& expression(Parameter parameter, std::size_t region) const;
    [[noreturn]] void fail(std::size_t cell, std::size_t region, std::optional<Parameter> parameter,
                           const std::string& problem) const;
    void assign_regions();
    void sample_parameter(Parameter parameter);
    void leave_out_empty_cells();
    void settle(const ParameterName& name);
    void derive_parameters();

    Magnet magnet_;
    std::vector<std::uint32_t> regions_;  ///< one, or one per cell
    std::vector<std::size_t> region_sizes_;
    bool holes_ = false;
    std::size_t layers_ = 0;
    std::size_t masked_ = 0;
    double total_weight_ = 0;
    std::array<std::vector<double>, parameter_count> values_;
};

}  // namespace fieldkiln::llg
