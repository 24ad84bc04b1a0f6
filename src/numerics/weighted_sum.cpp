#include <fieldkiln/numerics/weighted_sum.hpp>

#include <algorithm>
#include <fieldkiln/numerics/kernels.hpp>
#include <fieldkiln/numerics/lanes.hpp>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::numerics {

template <std::floating_point Real>
WeightedSum<Real>::WeightedSum(runtime::Device& device, std::size_t begin, std::size_t end)
    : begin_(begin),
      end_(std::max(begin, end)),
      parts_(std::clamp<std::size_t>((end_ - begin_) / 2048, 1, 16 * device.info().compute_units)),
      group_(group_for_sum(device.info(), (end_ - begin_) / parts_)),
      first_level_(device.build<Real>(runtime::ProgramSource{{kernels::lanes, kernels::sums, kernels::weighted_sum}}
                                          .define("GROUP", group_)
                                          .define("LANES", preferred_lanes(device.info()))),
                   "weighted_sum"),
      sums_(device, "weighted sums", SumShape::within(1, parts_, end_ - begin_)) {}

template <std::floating_point Real>
void WeightedSum<Real>::record(const runtime::Buffer<Real>& values, const runtime::Buffer<Real>& weights,
                               std::function<void(Real)> receive) {
    if (std::min(values.size(), weights.size()) < end_) throw Error("a weighted sum's range is longer than its arrays");
    const std::uint64_t chunk = runtime::round_up(runtime::ceil_div(end_ - begin_, parts_), 32);
    const runtime::Launch launch{parts_, group_, static_cast<double>(2 * (end_ - begin_) * sizeof(Real))};
    sums_.record(
        [&](runtime::Buffer<Real>& partials, std::uint64_t offset) {
            first_level_(launch, partials, offset, values, weights, begin_, end_, chunk);
        },
        [receive = std::move(receive)](std::span<const Real> totals) { receive(totals[0]); });
}

template class WeightedSum<float>;
template class WeightedSum<double>;

}  // namespace fieldkiln::numerics
