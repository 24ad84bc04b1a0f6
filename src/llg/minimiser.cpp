#include <fieldkiln/llg/minimiser.hpp>

#include <fmt/core.h>

#include <cstring>
#include <fieldkiln/llg/drive_survey.hpp>
#include <fieldkiln/llg/kernels.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>
#include <limits>
#include <utility>

namespace fieldkiln::llg {
namespace {

enum Choice : std::int32_t { descend, nudge_once };  // as in descent.cl

template <class Real>
using RecordValues = std::array<Real, sizeof(DescentRecord<Real>) / sizeof(Real)>;

/// A bound on the energy's curvature, as a field.
double stiffest_field(const Cells& cells) {
    double stiffest = 0;
    for_each_worst_case(cells, {.field = survey_drives(cells, 0).peaks.field},
                        [&](const Model& model, double strength) {
                            stiffest = std::max(stiffest, fastest_mode(model, strength) / model.precession_rate());
                        });
    return stiffest;
}

}  // namespace

template <std::floating_point Real>
Minimiser<Real>::Minimiser(DeviceMagnet<Real>& magnet)
    : magnet_(&magnet),
      descend_(
          magnet.build(runtime::ProgramSource{{kernels::descent_record, kernels::descent}}.define("CONSERVATIVE", true),
                       "llg_descent")),
      group_(numerics::group_for_sum(magnet.device().info(), SIZE_MAX / 2)),
      control_(magnet.device().template build<Real>(runtime::ProgramSource{
                   {numerics::kernels::lanes, numerics::kernels::sums, kernels::descent_record,
                    kernels::descent_control}}.define("GROUP", group_)),
               "llg_descent_control"),
      next_(magnet.device(), magnet.layout()),
      velocity_(magnet.device(), magnet.layout()),
      on_device_(magnet.device(), "descent record", RecordValues<Real>{}.size()),
      readback_(magnet.device(), sizeof(record_)),
      own_stiffness_(stiffest_field(magnet.cells())) {}

template <std::floating_point Real>
void Minimiser<Real>::start(const Applied& applied, const Minimisation& limits, bool nudge) {
    // Rounding m to its last digit leaves about this torque.
    const double floor = std::numeric_limits<Real>::epsilon() * (own_stiffness_ + length(applied.added_field));
    resume(applied, {.target = static_cast<Real>(limits.max_torque),
                     .floor = static_cast<Real>(2 * floor),
                     .least_fall = static_cast<Real>(floor * magnet_->cells().total_saturation()),
                     .best = std::numeric_limits<Real>::max(),
                     .max_iterations = limits.max_iterations});
    velocity_.fill({});
    if (nudge && floor > 0) iterate(nudge_once, 1e-3);
}

template <std::floating_point Real>
void Minimiser<Real>::resume(const Applied& applied, const DescentRecord<Real>& record) {
    settle();
    applied_ = applied;
    record_ = record;
    queued_ = record.iterations;
    on_device_.upload(std::bit_cast<RecordValues<Real>>(record));
}

template <std::floating_point Real>
void Minimiser<Real>::iterate(std::int32_t choice, double gain) {
    Magnetisation<Real>& m = magnet_->state();
    magnet_->convolve(m[0]);
    magnet_->sweep(descend_, {&m[0],
                              applied_,
                              {.stage = {.own = static_cast<Real>(gain)}, .updates = 1, .choice = choice},
                              &next_[0],
                              &velocity_[0],
                              &on_device_,
                              3});
    std::swap(m, next_);
}

template <std::floating_point Real>
bool Minimiser<Real>::advance() {
    constexpr std::uint32_t batch = 6;
    const double stiffest = own_stiffness_ + length(applied_.added_field);
    const auto& measures = magnet_->measures();
    if (record_.stop == Stop::running) {
        for (std::uint32_t i = 0; i < batch; ++i, ++queued_) {
            iterate(descend, stiffest > 0 ? 1 / stiffest : 0);
            control_({1, group_, static_cast<double>(measures.size() * sizeof(Real))}, on_device_, measures,
                     static_cast<std::uint32_t>(measures.size() / 2));
        }
        read_record();  // that of the batch before
        readback_.start(on_device_.memory(), sizeof(record_));
        reading_ = true;
        if (record_.stop == Stop::running) return true;
        settle();
    }
    if (record_.stop == Stop::not_finite) throw Error("the minimiser met a field that is not finite");
    if (record_.stop == Stop::max_torque || record_.stop == Stop::rounding_floor) return false;
    throw Error(
        fmt::format("the minimiser {} after {} iterations, at a torque of {:.3g} A/m: above max_torque ({:.3g} A/m) "
                    "and above what rounding explains ({:.3g} A/m)",
                    record_.stop == Stop::stalled ? "stalled" : "reached max_iterations", record_.iterations,
                    record_.torque, record_.target, record_.floor));
}

template <std::floating_point Real>
void Minimiser<Real>::read_record() {
    if (std::exchange(reading_, false)) std::memcpy(&record_, readback_.wait(), sizeof(record_));
}

template <std::floating_point Real>
void Minimiser<Real>::settle() {
    read_record();
    // The iterations after the device stopped wrote nothing, but the host went on swapping the two states.
    if ((std::exchange(queued_, record_.iterations) - record_.iterations) % 2 == 1) std::swap(magnet_->state(), next_);
}

template class Minimiser<float>;
template class Minimiser<double>;

}  // namespace fieldkiln::llg
