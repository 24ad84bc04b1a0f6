#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <fieldkiln/runtime/parallel.hpp>
#include <thread>
#include <vector>

namespace fieldkiln::runtime {
namespace {

constexpr std::size_t chunks_per_core = 8;  // evens out ranges of unequal cost

std::size_t usable_cores() {
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) == 0) return static_cast<std::size_t>(CPU_COUNT(&mask));
    return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& work) {
    const std::size_t threads = std::min(count, usable_cores());
    const std::size_t chunks = std::min(count, threads * chunks_per_core);
    std::vector<std::exception_ptr> errors(chunks);
    std::atomic<std::size_t> next = 0;
    const auto take_chunks = [&] {
        for (std::size_t chunk = next++; chunk < chunks; chunk = next++) {
            try {
                work(count * chunk / chunks, count * (chunk + 1) / chunks);
            } catch (...) {
                errors[chunk] = std::current_exception();
                next = chunks;  // every lower chunk is already taken
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (std::size_t i = 1; i < threads; ++i) helpers.emplace_back(take_chunks);
        take_chunks();
    }
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace fieldkiln::runtime
