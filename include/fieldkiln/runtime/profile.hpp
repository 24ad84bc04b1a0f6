#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace fieldkiln::runtime {

/// What a device's event timers saw.
struct Profile {
    struct Kernel {
        std::string name;
        std::uint64_t calls = 0;
        double seconds = 0;
        double bytes = 0;  ///< as declared by the launches
    };
    struct Span {
        std::size_t kernel = 0;  ///< index into `kernels`
        double start = 0;        ///< seconds after the first launch
        double seconds = 0;
    };

    /// Totals cover every launch. The timeline keeps only this many, the first ones.
    static constexpr std::size_t max_spans = 20'000;

    std::vector<Kernel> kernels;
    std::vector<Span> timeline;
};

}  // namespace fieldkiln::runtime
