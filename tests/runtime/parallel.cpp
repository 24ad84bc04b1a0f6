#include <fieldkiln/runtime/parallel.hpp>
#include <thread>

#include "support/catch.hpp"

using fieldkiln::runtime::parallel_for;

TEST_CASE("parallel_for visits every index once", "[runtime]") {
    const std::size_t count = GENERATE(0, 1, 2, 1031);
    std::vector<int> visits(count);
    parallel_for(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) ++visits[i];
    });
    CHECK(visits == std::vector<int>(count, 1));
}

TEST_CASE("parallel_for runs a single index on the caller's thread", "[runtime]") {
    std::thread::id worker;
    parallel_for(1, [&](std::size_t, std::size_t) { worker = std::this_thread::get_id(); });
    CHECK(worker == std::this_thread::get_id());
}

TEST_CASE("parallel_for rethrows the exception of the lowest range, even if it comes last", "[runtime]") {
    const auto fail = [](std::size_t begin, std::size_t) {
        if (begin == 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
        throw std::runtime_error(std::to_string(begin));
    };
    CHECK_THROWS_WITH(parallel_for(1031, fail), "0");
}
