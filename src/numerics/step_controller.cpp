#include <fieldkiln/numerics/step_controller.hpp>

#include <cstring>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>
#include <limits>

namespace fieldkiln::numerics {
namespace {

constexpr std::size_t record_values = sizeof(StepRecord<float>) / sizeof(float);

}  // namespace

template <std::floating_point Real>
StepController<Real>::StepController(runtime::Device& device, const StepControl& control)
    : control_(control),
      group_(group_for_sum(device.info(), SIZE_MAX / 2)),
      program_(device.build<Real>(
          runtime::ProgramSource{{kernels::lanes, kernels::sums, kernels::step_control}}.define("GROUP", group_))),
      plan_(program_, "control_step"),
      begin_(program_, "begin_step"),
      on_device_(device, "step record", record_values),
      readback_(device, sizeof(record_)) {
    restore({.proposal = static_cast<Real>(std::min(control.first, control.longest)), .last_error = 1});
}

template <std::floating_point Real>
void StepController<Real>::plan(const runtime::Buffer<Real>& errors, bool judging, double remaining) {
    const std::size_t parts = judging ? errors.size() / 4 : 0;
    plan_({1, group_, static_cast<double>(4 * parts * sizeof(Real))}, on_device_, errors,
          static_cast<std::uint32_t>(parts), static_cast<Real>(control_.tolerance), static_cast<Real>(control_.longest),
          static_cast<Real>(std::min<double>(remaining, std::numeric_limits<Real>::max())));
    readback_.start(on_device_.memory(), sizeof(record_));
}

template <std::floating_point Real>
void StepController<Real>::begin(runtime::Buffer<Real>& stage, const runtime::Buffer<Real>& y,
                                 const runtime::Buffer<Real>& slopes, std::size_t offset, double weight) {
    begin_.for_each(y.size(), 3 * sizeof(Real), stage, y, slopes, on_device_, std::uint64_t{offset},
                    static_cast<Real>(weight));
}

template <std::floating_point Real>
void StepController<Real>::wait() {
    std::memcpy(&record_, readback_.wait(), sizeof(record_));
}

template <std::floating_point Real>
void StepController<Real>::restore(const StepRecord<Real>& record) {
    record_ = record;
    on_device_.upload(std::bit_cast<std::array<Real, record_values>>(record));
}

template class StepController<float>;
template class StepController<double>;

}  // namespace fieldkiln::numerics
