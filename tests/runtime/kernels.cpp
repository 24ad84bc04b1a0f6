#include <fieldkiln/runtime/copy_rate.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <fieldkiln/runtime/kernel.hpp>
#include <future>
#include <numeric>

#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

using namespace fieldkiln;
using namespace fieldkiln::runtime;

namespace {

constexpr EmbeddedFile scale_file{"scale.cl", R"(
kernel void scale(global real* x, const real factor, const ulong first, const ulong count) {
    const size_t i = first + get_global_id(0);
    if (i < count) x[i] = factor * x[i] + OFFSET;
})"};

template <class Real>
using Scale = Kernel<InOut<Real>, Real, std::uint64_t, std::uint64_t>;

template <class... Arguments>
constexpr bool launches_with = std::invocable<Scale<float>, Launch, Arguments..., std::uint64_t, std::uint64_t>;
static_assert(launches_with<Buffer<float>&, float>);
static_assert(!launches_with<Buffer<float>&, double>);
static_assert(!launches_with<Buffer<double>&, float>);
static_assert(!launches_with<const Buffer<float>&, float>);

ProgramSource scale_source(int offset) { return ProgramSource{{scale_file}}.define("OFFSET", offset); }

/// Builds and runs 3 * 2 + offset on a fresh device. Returns whether the binary came from the cache.
bool runs_from_cache(const DeviceInfo& info, const std::filesystem::path& cache, int offset) {
    Device device(info, {.cache_folder = cache});
    const Program program = device.build<float>(scale_source(offset));
    Buffer<float> x(device, "x", 1);
    x.fill(2);
    Scale<float>(program, "scale").for_each(1, 8, x, 3.0F);
    if (x.download()[0] != static_cast<float>(6 + offset)) throw Error("wrong result");
    return program.cached();
}

}  // namespace

TEMPLATE_TEST_CASE("A typed launch covers a range that is no multiple of the group", "[small]", float, double) {
    using Real = TestType;
    std::vector<Real> values(1031);
    std::iota(values.begin(), values.end(), Real{0});
    Buffer<Real> x(test::device(), "x", values.size());
    x.upload(values);
    Scale<Real>(test::device().build<Real>(scale_source(1)), "scale").for_each(x.size(), 8, x, Real{2});
    for (Real& value : values) value = 2 * value + 1;
    CHECK(x.download() == values);
}

TEST_CASE("Indices are right past 2^31") {
    const EmbeddedFile file{"marks.cl", R"(
kernel void mark(global ulong* seen, const ulong first, const ulong count) {
    const ulong i = first + get_global_id(0);
    if (i < count && i % (1ul << 30) == 7) seen[i >> 30] = i;
})"};
    Buffer<std::uint64_t> seen(test::device(), "seen", 3);
    Kernel<InOut<std::uint64_t>, std::uint64_t, std::uint64_t> mark(test::device().build<float>({{file}}), "mark");
    constexpr std::uint64_t step = 1U << 30;
    mark.for_each(2 * step + 8, 0, seen);
    CHECK(seen.download() == std::vector<std::uint64_t>{7, step + 7, 2 * step + 7});
    CHECK_THROWS_WITH(mark({step, 2}, seen, step, step), ContainsSubstring("2^31"));
}

TEST_CASE("A buffer refuses a size or a range that does not fit, and gives its memory back") {
    Device device(test::device_info());
    CHECK_THROWS_AS(Buffer<double>(device, "huge", SIZE_MAX / 4), InputError);
    {
        Buffer<float> x(device, "x", 10);
        CHECK(device.memory_in_use() == 40);
        CHECK_THROWS_WITH(x.upload(std::vector<float>(5), 6), ContainsSubstring("outside buffer 'x'"));
    }
    CHECK(device.memory_in_use() == 0);
}

TEST_CASE("A fill reaches the end of a large buffer") {
    Buffer<float> x(test::device(), "x", (std::size_t{1} << 27) + 3);
    x.fill(7);
    std::vector<float> tail(5);
    x.download(tail, x.size() - 5);
    CHECK(tail == std::vector<float>(5, 7));
}

TEST_CASE("A signature that differs from the kernel's is refused") {
    Device device(test::device_info(), {.cache_folder = {}});
    const Program program = device.build<float>(scale_source(0));
    CHECK_THROWS_WITH((Kernel<InOut<float>, float>(program, "scale")), ContainsSubstring("4 parameters"));
    CHECK_THROWS_WITH((Kernel<InOut<float>, int, std::uint64_t, std::uint64_t>(program, "scale")),
                      ContainsSubstring("parameter 2"));
    CHECK_THROWS_WITH(Scale<double>(program, "scale"), ContainsSubstring("parameter 1"));
}

TEST_CASE("A build error names the file and the line") {
    const ProgramSource source{
        {{"cl/first.cl", "// fine\n\n"}, {"cl/second.cl", "kernel void k(void) {\n\n    undeclared = 1;\n}"}}};
    CHECK_THROWS_WITH(test::device().build<float>(source), ContainsSubstring("cl/second.cl:3"));
}

TEST_CASE("The binary cache misses for other defines, another driver and any damage") {
    const test::Scratch cache;
    DeviceInfo info = test::device_info();
    CHECK_FALSE(runs_from_cache(info, cache.path(), 1));
    CHECK(runs_from_cache(info, cache.path(), 1));

    const auto entry = std::filesystem::directory_iterator(cache.path())->path();
    test::Random random(1);
    for (int trial = 0; trial < 6; ++trial) {
        std::string bytes = read_file(entry);
        const std::size_t at = random.integer(0, bytes.size() - 1);
        write_file(entry,
                   trial % 2 == 0 ? bytes.substr(0, at) : bytes.replace(at, 1, 1, static_cast<char>(~bytes[at])));
        CHECK_FALSE(runs_from_cache(info, cache.path(), 1));
    }
    CHECK(runs_from_cache(info, cache.path(), 1));
    CHECK_FALSE(runs_from_cache(info, cache.path(), 2));
    info.driver += " update";
    CHECK_FALSE(runs_from_cache(info, cache.path(), 1));
    CHECK_FALSE(runs_from_cache(info, entry / "cannot be a folder", 1));
}

TEST_CASE("Readers of a file that others keep replacing see one whole version") {
    const test::Scratch folder;
    const auto churn = [&](char letter) {
        bool whole = true;
        for (int i = 0; i < 30; ++i) {
            write_file(folder / "entry", std::string(100'000, letter));
            const std::string seen = read_file(folder / "entry");
            whole = whole && seen == std::string(100'000, seen.at(0));
        }
        return whole;
    };
    auto other = std::async(std::launch::async, churn, 'a');
    CHECK(churn('b'));
    CHECK(other.get());
    CHECK_THROWS(replace_file(folder / "entry", [](const auto& temporary) {
        write_file(temporary, "half");
        throw Error("disk full");
    }));
    CHECK(read_file(folder / "entry").size() == 100'000);
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("The profile counts every launch, keeps a bounded timeline, and is empty when off") {
    const bool on = GENERATE(false, true);
    Device device(test::device_info(), {.profile = on});
    Buffer<float> x(device, "x", 4);
    x.fill(1);
    Scale<float> scale(device.build<float>(scale_source(1)), "scale");
    constexpr std::size_t launches = Profile::max_spans + 100;
    for (std::size_t i = 0; i < launches; ++i) scale.for_each(4, 8, x, 1.0F);
    const Profile& profile = device.profile();
    REQUIRE(profile.kernels.size() == (on ? 1 : 0));
    CHECK(profile.timeline.size() == (on ? Profile::max_spans : 0));
    for (const Profile::Kernel& kernel : profile.kernels) {
        CHECK(kernel.calls == launches);
        CHECK(kernel.bytes == 32.0 * launches);
        CHECK(kernel.seconds > 0);
    }
    CHECK(x.download()[3] == launches + 1);
}

TEST_CASE("The copy yardstick moves its data", "[small]") {
    DeviceInfo info = test::device_info();
    info.max_buffer = 4096 + 16;
    CHECK(measure_copy_rate(info) > 0);  // it throws if the copy is wrong
}
