#include <fieldkiln/runtime/copy_rate.hpp>

#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/kernel.hpp>
#include <fieldkiln/runtime/kernels.hpp>
#include <fieldkiln/runtime/stopwatch.hpp>

namespace fieldkiln::runtime {

double measure_copy_rate(const DeviceInfo& info) {
    constexpr std::size_t item_bytes = 16;
    constexpr std::uint32_t pattern = 0x9E3779B9;
    const std::size_t bytes = std::min({std::size_t{info.gpu ? 1024U : 256U} << 20, info.max_buffer, info.memory / 8});
    const std::size_t items = bytes / item_bytes;

    Device device(info);
    Buffer<std::uint32_t> source(device, "copy source", 4 * items);
    Buffer<std::uint32_t> target(device, "copy target", 4 * items);
    Kernel<InOut<std::uint32_t>, In<std::uint32_t>, std::uint64_t, std::uint64_t> copy(
        device.build<float>({{kernels::copy}}), "copy");
    source.fill(pattern);

    // The best of several rounds; the first also pays for mapping the pages.
    const int copies = info.gpu ? 8 : 1;
    double best = 0;
    for (int round = 0; round < 5; ++round) {
        const Stopwatch watch;
        for (int i = 0; i < copies; ++i) copy.for_each(items, 2 * item_bytes, target, source);
        device.finish();
        best = std::max(best, 2.0 * item_bytes * static_cast<double>(items) * copies / watch.seconds());
    }
    std::uint32_t last = 0;
    target.download({&last, 1}, target.size() - 1);
    if (last != pattern) throw DeviceError(describe(info) + " failed to copy a buffer");
    return best;
}

}  // namespace fieldkiln::runtime
