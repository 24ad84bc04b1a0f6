#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/text.hpp>

#include "support/catch.hpp"
#include "support/device.hpp"

using namespace fieldkiln;
using namespace fieldkiln::runtime;

namespace {

const std::vector<DeviceInfo>& workstation() {
    static const std::vector<DeviceInfo> devices{
        {.selector = "cpu:0", .name = "server", .shares_host_memory = true, .compute_units = 256, .clock_mhz = 4000},
        {.selector = "gpu:0",
         .name = "integrated",
         .vendor = "Intel",
         .gpu = true,
         .shares_host_memory = true,
         .compute_units = 96,
         .clock_mhz = 1400},
        {.selector = "gpu:1",
         .name = "many small units",
         .vendor = "Intel",
         .gpu = true,
         .compute_units = 512,
         .clock_mhz = 2000},
        {.selector = "gpu:2",
         .name = "few large units",
         .vendor = "NVIDIA",
         .gpu = true,
         .compute_units = 128,
         .clock_mhz = 2000},
    };
    return devices;
}

}  // namespace

TEST_CASE("auto takes the strongest GPU of any platform, else a CPU") {
    CHECK(select_device(workstation(), "auto").selector == "gpu:2");
    CHECK(select_device(workstation(), "gpu").selector == "gpu:2");
    CHECK(select_device(workstation(), "gpu:0").name == "integrated");
    CHECK(select_device(workstation(), "cpu").selector == "cpu:0");
    CHECK(select_device(std::span(workstation()).first(1), "auto").selector == "cpu:0");
}

TEST_CASE("A selector that matches nothing lists the devices, and no device at all says what to install") {
    CHECK_THROWS_WITH(select_device(workstation(), "gpu:3"), ContainsSubstring("gpu:2 (few large units)"));
    CHECK_THROWS_AS(select_device(std::span(workstation()).first(1), "gpu"), InputError);
    CHECK_THROWS_WITH(select_device({}, "auto"), ContainsSubstring("pocl-opencl-icd"));
}

TEST_CASE("Double precision is refused on a device without it") {
    DeviceInfo info = test::device_info();
    info.fp64 = false;
    Device device(info);
    const ProgramSource source{{{"empty.cl", "kernel void nothing(global real* x) { x[0] = 1; }"}}};
    CHECK_THROWS_WITH(device.build<double>(source), ContainsSubstring("--precision single"));
    CHECK_NOTHROW(device.build<float>(source));
}

TEST_CASE("Memory needs are checked one by one and in total") {
    const DeviceInfo device{.selector = "gpu:0", .memory = std::size_t{10} << 30, .max_buffer = std::size_t{4} << 30};
    const double gib = 1 << 30;
    CHECK_NOTHROW(require_memory(device, std::vector<MemoryNeed>{{"a", 4 * gib}, {"b", 4 * gib}}));
    CHECK_THROWS_WITH(require_memory(device, std::vector<MemoryNeed>{{"spectrum", 6 * gib}}),
                      ContainsSubstring("'spectrum' needs 6.0 GiB"));
    CHECK_THROWS_WITH(require_memory(device, std::vector<MemoryNeed>(3, {"a", 4 * gib})),
                      ContainsSubstring("needs 12.0 GiB"));
}

TEST_CASE("A misspelling gets the nearest word, and a stranger none") {
    CHECK(did_you_mean("alpah", {"A", "alpha", "Ms"}) == "; did you mean 'alpha'?");
    CHECK(did_you_mean("ms", {"A", "alpha", "Ms"}) == "; did you mean 'Ms'?");
    CHECK(did_you_mean("viscosity", {"A", "alpha", "Ms"}).empty());
}
