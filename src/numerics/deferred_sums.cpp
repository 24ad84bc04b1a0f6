#include <fieldkiln/numerics/deferred_sums.hpp>

#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>
#include <utility>

namespace fieldkiln::numerics {

template <std::floating_point Real>
DeferredSums<Real>::DeferredSums(runtime::Device& device, const std::string& label, SumShape shape)
    : shape_(shape),
      group_(group_for_sum(device.info(), shape.parts)),
      partials_(device, label + " (partial sums)", shape.batch * shape.rows * shape.parts),
      totals_(device, label, shape.batch * shape.rows),
      readback_(device, totals_.size() * sizeof(Real)),
      second_level_(
          device.build<Real>(
              runtime::ProgramSource{{kernels::lanes, kernels::sums, kernels::second_level}}.define("GROUP", group_)),
          "sum_partials") {}

template <std::floating_point Real>
void DeferredSums<Real>::flush() {
    if (!filling_.empty()) submit();
    deliver();
}

template <std::floating_point Real>
void DeferredSums<Real>::submit() {
    deliver();
    const std::size_t rows = filling_.size() * shape_.rows;
    const auto bytes = static_cast<double>(rows * (shape_.parts + 1) * sizeof(Real));
    second_level_({rows, group_, bytes}, totals_, partials_, std::uint64_t{shape_.parts});
    readback_.start(totals_.memory(), rows * sizeof(Real));
    in_flight_ = std::exchange(filling_, {});
}

template <std::floating_point Real>
void DeferredSums<Real>::deliver() {
    if (in_flight_.empty()) return;
    const auto* totals = static_cast<const Real*>(readback_.wait());
    for (const Receiver& receive : std::exchange(in_flight_, {})) {
        receive({totals, shape_.rows});
        totals += shape_.rows;
    }
}

template class DeferredSums<float>;
template class DeferredSums<double>;

}  // namespace fieldkiln::numerics
