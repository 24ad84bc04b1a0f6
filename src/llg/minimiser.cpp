#include <fieldkiln/llg/minimiser.hpp>

#include <fmt/core.h>

#include <cstring>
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
      demag_bound_(magnet.cells().magnet().demag ? std::ranges::max(magnet.cells().values(param::saturation)) : 0) {}

template <std::floating_point Real>
void Minimiser<Real>::start(const Applied& applied, const Minimisation& limits, bool nudge) {
    resume(applied, limits, {.best = std::numeric_limits<Real>::max()});
    velocity_.fill({});
    if (nudge) iterate(nudge_once);
}

template <std::floating_point Real>
void Minimiser<Real>::resume(const Applied& applied, const Minimisation& limits, const DescentRecord<Real>& record) {
    settle();
    applied_ = applied;
    limits_ = limits;
    record_ = record;
    queued_ = record.iterations;
    on_device_.upload(std::bit_cast<RecordValues<Real>>(record));
}

template <std::floating_point Real>
void Minimiser<Real>::iterate(std::int32_t choice) {
    Magnetisation<Real>& m = magnet_->state();
    const SweepOrders<Real> orders{.stage = {.own = static_cast<Real>(demag_bound_)}, .updates = 1, .choice = choice};
    magnet_->convolve(m[0]);
    magnet_->sweep(descend_, {&m[0], applied_, orders, &next_[0], &velocity_[0], &on_device_, 3});
    std::swap(m, next_);
}

template <std::floating_point Real>
bool Minimiser<Real>::advance() {
    constexpr std::uint32_t batch = 6;
    const auto& measures = magnet_->measures();
    if (record_.stop == Stop::running && queued_ < limits_.max_iterations) {
        for (const auto end = std::min(queued_ + batch, limits_.max_iterations); queued_ < end; ++queued_) {
            iterate(descend);
            control_({1, group_, static_cast<double>(measures.size() * sizeof(Real))}, on_device_, measures,
                     static_cast<std::uint32_t>(measures.size() / 4), static_cast<Real>(limits_.max_torque));
        }
        read_record();  // that of the batch before
        readback_.start(on_device_.memory(), sizeof(record_));
        reading_ = true;
        if (record_.stop == Stop::running) return true;
    }
    settle();
    if (record_.stop == Stop::not_finite) throw Error("the minimiser met a field that is not finite");
    if (record_.stop == Stop::max_torque || record_.stop == Stop::rounding_floor) return false;
    const bool stalled = record_.stop == Stop::stalled;
    throw ConvergenceError(
        fmt::format("the minimiser {} after {} iterations, at a torque of {:.3g} A/m, which is above max_torque and "
                    "which rounding does not explain{}",
                    stalled ? "stalled" : "reached max_iterations", record_.iterations, record_.torque,
                    stalled ? "" : "; raise the limit and use --resume"));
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
