#include <fieldkiln/llg/cell_parameters.hpp>

#include <fmt/core.h>

#include <fieldkiln/expr/opencl.hpp>
#include <fieldkiln/llg/kernels.hpp>
#include <utility>

namespace fieldkiln::llg {

using namespace param;

namespace {

/// Kernels know the lattice constant only through the noise.
std::vector<Parameter> varying_parameters(const Cells& cells) {
    std::vector<Parameter> varying;
    for (auto p = saturation; p < parameter_count; p = p + 1) {
        if (p != lattice_constant && cells.depends_on_position(p)) varying.push_back(p);
    }
    return varying;
}

/// From [z][y][x] to the order of storage.
template <class Real>
std::vector<Real> stored(const std::vector<double>& values, const Grid& grid, const Layout& layout) {
    const std::array<std::size_t, 3> strides{1, grid.cells[0], grid.cells[0] * grid.cells[1]};
    const auto [n0, n1, n2] = layout.owned;
    std::vector<Real> result;
    result.reserve(values.size());
    for (std::size_t row = 0; row < n1 * n2; ++row) {
        const std::size_t start = row % n1 * strides[layout.axes[1]] + row / n1 * strides[layout.axes[2]];
        for (std::size_t i = 0; i < n0; ++i)
            result.push_back(static_cast<Real>(values[start + i * strides[layout.axes[0]]]));
    }
    return result;
}

}  // namespace

void check_drives(const Cells& cells, runtime::Precision precision) {
    for (const Parameter p : varying_parameters(cells)) {
        if (!cells.depends_on_time(p)) continue;
        const std::vector<expr::Scalar> values = expr::to_opencl(cells.magnet().drives[p], "drive").parameters;
        if (values.size() > max_drive_values) {
            throw ParameterError(fmt::format("an expression of both space and time may join at most {} numbers and "
                                             "functions of t to its functions of position",
                                             max_drive_values),
                                 0, p);
        }
        for (const expr::Scalar& value : values) {
            // What such a number scales would lose its digits to underflow, or overflow.
            const double size = value.uses() == 0 && !value.is(0) ? std::abs(value.number()) : 1;
            if (precision == runtime::Precision::float64 || (size > 1e-31 && size < 1e31)) continue;
            throw ParameterError(
                fmt::format(
                    "joins space and time through the number {:.3g}, which is out of range for single precision; "
                    "divide before raising to a power, as in ((x - v*t)/w)^8, or use double precision",
                    value.number()),
                0, p);
        }
    }
}

std::size_t parameter_values(const Cells& cells) {
    std::size_t arrays = 0;
    for (const Parameter p : varying_parameters(cells))
        arrays += 1 + (cells.depends_on_time(p) ? expr::to_opencl(cells.magnet().drives[p], "drive").fields.size() : 0);
    return arrays * cells.grid().count() + (cells.is_thermal() ? cells.systems() : 0);
}

void define_parameters(runtime::ProgramSource& source, const Cells& cells) {
    const std::vector<Parameter> varying = varying_parameters(cells);
    std::uint64_t bits = 0;
    for (const Parameter p : varying) bits |= std::uint64_t{1} << p;
    for (const ParameterName& name : parameter_names()) source.define(name.define, std::size_t{name.first});
    source.defines["VARYING"] = fmt::format("{}ul", bits);
    source.define("PARAMETERS", std::size_t{parameter_count})
        .define("HOLES", cells.has_holes())
        .define("TEMPERATURES", varying.size() * cells.grid().count());
}

template <std::floating_point Real>
CellParameters<Real>::CellParameters(runtime::Device& device, const Cells& cells, const Layout& layout)
    : count_(cells.grid().count()), buffer_(device, "cell parameters", parameter_values(cells)) {
    check_drives(cells, runtime::precision_of<Real>);
    const Magnet& magnet = cells.magnet();
    const std::vector<Parameter> varying = varying_parameters(cells);
    std::size_t end = varying.size() * count_;
    if (cells.is_thermal()) {
        buffer_.upload(std::vector<Real>(magnet.temperatures.begin(), magnet.temperatures.end()), end);
        end += cells.systems();
    }
    for (auto p = saturation; p < parameter_count; p = p + 1) {
        uniform_[p] = static_cast<Real>(cells.at(p, 0));
        const auto slot = static_cast<std::size_t>(std::ranges::find(varying, p) - varying.begin());
        if (!cells.depends_on_time(p)) {
            if (slot < varying.size())
                buffer_.upload(stored<Real>(cells.values(p), cells.grid(), layout), slot * count_);
        } else if (slot == varying.size()) {
            drives_.push_back({p, expr::Evaluator(std::span(&magnet.drives[p], 1))});
        } else {
            const expr::OpenClFunction function = expr::to_opencl(magnet.drives[p], "drive");
            runtime::ProgramSource source{{{"expression", function.source}, kernels::drive}};
            Drive& drive = drives_.emplace_back(
                Drive{p, expr::Evaluator(function.parameters), {}, slot * count_, end, function.fields.size() + 1});
            drive.kernel.emplace(device.build<Real>(source.define("MAX_VALUES", max_drive_values)), "llg_drive");
            for (const expr::Scalar& part : function.fields) {
                // An expression need not make sense in an empty cell, and 0 times NaN would not stay empty.
                std::vector<double> values = cells.sample(part);
                std::size_t magnetic = 0;
                while (!cells.occupied(magnetic)) ++magnetic;
                for (std::size_t cell = 0; cell < count_; ++cell)
                    values[cell] = values[cells.occupied(cell) ? cell : magnetic];
                buffer_.upload(stored<Real>(values, cells.grid(), layout), std::exchange(end, end + count_));
            }
        }
    }
}

template <std::floating_point Real>
void CellParameters<Real>::set_time(double t) {
    if (std::exchange(time_, t) == t) return;
    for (Drive& drive : drives_) {
        const std::span<const double> now = drive.evaluate({0, 0, 0, t});
        if (!drive.kernel) {
            uniform_[drive.parameter] = static_cast<Real>(now[0]);
            continue;
        }
        Values values{};
        std::ranges::copy(now, values.begin());
        drive.kernel->for_each(count_, static_cast<double>(drive.arrays * sizeof(Real)), buffer_, values, drive.target,
                               drive.parts);
    }
}

template <std::floating_point Real>
bool CellParameters<Real>::jumps_within(double t, double end, const numerics::Tableau& tableau) {
    // The error formula all but cancels a smooth function, and leaves over a thousandth of a jump.
    for (Drive& drive : drives_) {
        const std::span<const double> at_start = drive.evaluate({0, 0, 0, t});
        const std::vector<double> first(at_start.begin(), at_start.end());
        std::vector<double> left(first.size());
        std::vector<double> change(first.size());
        for (std::size_t stage = 1; stage < tableau.error.size(); ++stage) {
            const double share = stage < tableau.times.size() ? tableau.times[stage] : 1;
            const std::span<const double> values = drive.evaluate({0, 0, 0, std::lerp(t, end, share)});
            for (std::size_t i = 0; i < first.size(); ++i) {
                left[i] += tableau.error[stage] * (values[i] - first[i]);
                change[i] = std::max(change[i], std::abs(values[i] - first[i]));
            }
        }
        for (std::size_t i = 0; i < first.size(); ++i) {
            if (std::abs(left[i]) > 3e-4 * change[i] + 1e-13 * std::abs(first[i])) return true;
        }
    }
    return false;
}

template class CellParameters<float>;
template class CellParameters<double>;

}  // namespace fieldkiln::llg
