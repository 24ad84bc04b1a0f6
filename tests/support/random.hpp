#pragma once

#include <random>

namespace fieldkiln::test {

/// Seeded draws for property tests, the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    double real(double low, double high) { return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53; }
    /// From `low` to `high`, both included.
    std::size_t integer(std::size_t low, std::size_t high) { return low + engine_() % (high - low + 1); }
    bool coin() { return integer(0, 1) == 1; }

private:
    std::mt19937_64 engine_;
};

}  // namespace fieldkiln::test
