#include <fieldkiln/llg/demag.hpp>

#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/quirks.hpp>

#include "tensor_spectrum.hpp"

namespace fieldkiln::llg {
namespace {

using numerics::FftShape;

class GroupTooLarge : public DeviceError {
    using DeviceError::DeviceError;
};

runtime::ProgramSource pass_source(const DemagPlan& plan, const FftShape& shape,
                                   std::initializer_list<runtime::EmbeddedFile> files, std::size_t registers) {
    runtime::ProgramSource source = shape.source();
    source.files.insert(source.files.end(), files);
    source.max_registers = registers;
    return source.define("TILE", plan.tile)
        .define("SYSTEMS", plan.systems)
        .define("SETS", plan.sets())
        .define("ROW_PITCH", plan.row_pitch());
}

template <class Real>
runtime::Buffer<Real> uploaded(runtime::Device& device, const std::vector<double>& twiddles) {
    runtime::Buffer<Real> buffer(device, "twiddles", twiddles.size());
    buffer.upload(std::vector<Real>(twiddles.begin(), twiddles.end()));
    return buffer;
}

/// The twiddles, and the shifts if there are any.
std::vector<double> row_tables(const DemagPlan& plan) {
    std::vector<double> table = plan.rows.twiddles();
    const std::size_t length = plan.rows.length();
    for (std::size_t j = 0; table.size() < plan.row_table_values(); ++j) {
        const double shift = -std::numbers::pi / 2 * static_cast<double>(j) / static_cast<double>(length);
        table.insert(table.end(), {std::cos(shift), std::sin(shift)});
    }
    return table;
}

/// Calls `kernel(range, arguments..., first line)` for all `lines`: once, unless the groups have to take turns at
/// scratch memory that is global.
template <class Kernel, class... Arguments>
void run_pass(Kernel& kernel, const DemagPlan& plan, const FftShape& shape, std::size_t lines, double bytes,
              Arguments&&... arguments) {
    if (kernel.max_group() < shape.group) throw GroupTooLarge("the demag kernels need smaller groups on this device");
    const std::size_t groups = runtime::ceil_div(lines, shape.group_lines());
    const std::size_t most = shape.global_scratch ? plan.groups_in_flight : (std::size_t{1} << 30) / shape.group;
    for (std::size_t first = 0; first < groups; first += most) {
        const std::size_t count = std::min(most, groups - first);
        kernel({count * shape.parts, shape.group, bytes * static_cast<double>(count) / static_cast<double>(groups)},
               arguments..., static_cast<std::uint32_t>(first * shape.group_lines()));
    }
}

/// The values that each pass must read and write, for the whole grid.
struct Traffic {
    explicit Traffic(const DemagPlan& plan) {
        const auto spectrum = static_cast<double>(plan.spectrum_values());
        const double padded =
            plan.film() ? spectrum
                        : spectrum * static_cast<double>(plan.slots()) / static_cast<double>(plan.grid.cells[1]);
        rows = static_cast<double>(3 * plan.grid.count() * plan.systems) + spectrum;
        columns = plan.film() ? 0 : spectrum + padded;
        product = 2 * padded + static_cast<double>(plan.tensor_values());
    }
    double rows;
    double columns;
    double product;
};

}  // namespace

template <std::floating_point Real>
Demag<Real>::Demag(runtime::Device& device, DemagPlan plan, std::optional<double> saturation)
    : plan_(std::move(plan)),
      rows_(build_rows(device, !saturation)),
      columns_(build_columns(device)),
      product_(build_product(device)),
      spectrum_(device, "demag spectrum", plan_.spectrum_values()),
      work_(device, "demag work", plan_.work_values()),
      tensor_(device, "demag tensor", plan_.tensor_values()),
      spare_(device, "demag scratch", plan_.spare_values()) {
    spectrum_.fill(0);  // the rows may not fill the last tile
    tensor_.upload(tensor_spectrum<Real>(plan_, -saturation.value_or(1)));
}

template <std::floating_point Real>
auto Demag<Real>::build_rows(runtime::Device& device, bool saturation_varies) const -> Rows {
    const auto& pass = plan_.rows.chirp ? kernels::demag_chirp_rows : kernels::demag_rows;
    const auto program =
        device.build<Real>(pass_source(plan_, plan_.rows, {kernels::demag_row_access, pass}, plan_.registers[0])
                               .define("ROWS", plan_.sets() * plan_.grid.cells[1])
                               .define("N1", plan_.grid.cells[1])
                               .define("N2", plan_.grid.cells[2])
                               .define("SATURATION_VARIES", saturation_varies));
    return {
        {program, "demag_rows_forward"}, {program, "demag_rows_inverse"}, uploaded<Real>(device, row_tables(plan_))};
}

template <std::floating_point Real>
auto Demag<Real>::build_columns(runtime::Device& device) const -> std::optional<Columns> {
    if (plan_.film()) return std::nullopt;
    const auto& pass = plan_.columns.chirp ? kernels::demag_chirp_columns : kernels::demag_columns;
    const auto program =
        device.build<Real>(pass_source(plan_, plan_.columns, {kernels::demag_column_access, pass}, plan_.registers[1])
                               .define("SLOT_PITCH", plan_.slot_pitch())
                               .define("IN_PLACE", plan_.in_place()));
    return Columns{{program, "demag_columns_forward"},
                   {program, "demag_columns_inverse"},
                   uploaded<Real>(device, plan_.columns.twiddles())};
}

template <std::floating_point Real>
auto Demag<Real>::build_product(runtime::Device& device) const -> Product {
    const auto program = device.build<Real>(
        pass_source(plan_, plan_.product, {kernels::demag_product}, plan_.registers[2])
            .define("FILM", plan_.film())
            .define("TILE_PITCH", plan_.in_place() ? plan_.row_pitch() : plan_.sets() * plan_.slot_pitch())
            .define("SLOTS", plan_.slots())
            .define("SLOT_PITCH", plan_.slot_pitch())
            .define("AXIS0", plan_.axes[0])
            .define("AXIS1", plan_.axes[1])
            .define("AXIS2", plan_.axes[2])
            .define("HOLD", plan_.hold));
    return {{program, "demag_product"}, uploaded<Real>(device, plan_.product.twiddles())};
}

template <std::floating_point Real>
void Demag<Real>::apply(runtime::Buffer<Real>& h, const runtime::Buffer<Real>& m,
                        const runtime::Buffer<Real>& saturation) {
    const std::size_t lines = plan_.row_lines();
    const auto launches = static_cast<Count>(plan_.rows.launches());
    const double bytes = Traffic(plan_).rows * sizeof(Real) / launches;
    for (Count stage = 0; stage < launches; ++stage)
        run_pass(rows_.forward, plan_, plan_.rows, lines, bytes, spectrum_, m, saturation, rows_.twiddles, spare_,
                 stage);
    for (std::size_t first = 0; first < plan_.tiles(); first += plan_.chunk)
        convolve_tiles(first, std::min(plan_.chunk, plan_.tiles() - first));
    for (Count stage = launches; stage-- > 0;)
        run_pass(rows_.inverse, plan_, plan_.rows, lines, bytes, h, spectrum_, rows_.twiddles, spare_, stage);
}

template <std::floating_point Real>
void Demag<Real>::convolve_tiles(std::size_t first, std::size_t count) {
    const Traffic traffic(plan_);
    const double share = static_cast<double>(count * sizeof(Real)) / static_cast<double>(plan_.tiles());
    const auto along_columns = [&](auto& kernel) {
        const std::size_t lines = count * plan_.tile * plan_.sets();
        run_pass(kernel, plan_, plan_.columns, lines, share * traffic.columns, work_, spectrum_, columns_->twiddles,
                 spare_, static_cast<Count>(first), static_cast<Count>(lines));
    };
    const std::size_t lines = count * plan_.tile * plan_.slots() * plan_.systems;
    if (columns_) along_columns(columns_->forward);
    run_pass(product_.kernel, plan_, plan_.product, lines, share * traffic.product,
             plan_.in_place() ? spectrum_ : work_, tensor_, product_.twiddles, spare_, static_cast<Count>(first),
             static_cast<Count>(lines));
    if (columns_) along_columns(columns_->inverse);
}

template <std::floating_point Real>
double Demag<Real>::bytes() const {
    const Traffic traffic(plan_);
    return (2 * traffic.rows + 2 * traffic.columns + traffic.product) * sizeof(Real);
}

template <std::floating_point Real>
Demag<Real> Demag<Real>::make(runtime::Device& device, const Grid& grid, std::size_t systems,
                              std::optional<double> saturation, const std::function<void(Demag&)>& trial) {
    // Only a built kernel knows whether its registers allow the group, and whether it gets its local memory.
    for (runtime::DeviceInfo limits = device.info();;) {
        try {
            Demag demag(device, plan_demag(grid, systems, limits, runtime::precision_of<Real>), saturation);
            device.warm_up([&] { trial(demag); });
            return demag;
        } catch (const GroupTooLarge&) {
            limits.max_group /= 2;
        } catch (const DeviceError&) {
            if (runtime::quirks::usable_local_memory(limits) == limits.local_memory) throw;
            limits.nvidia_generation = 0;
        }
    }
}

template class Demag<float>;
template class Demag<double>;

}  // namespace fieldkiln::llg
