#include <fieldkiln/numerics/fft.hpp>

#include <algorithm>
#include <cmath>
#include <fieldkiln/numerics/chirp.hpp>
#include <fieldkiln/numerics/kernels.hpp>
#include <limits>
#include <numbers>
#include <numeric>

namespace fieldkiln::numerics {
namespace {

constexpr std::size_t max_stages = 8;

struct Radix {
    std::size_t size;
    double operations;  ///< per value
};

/// Those that `dft` in butterflies.cl takes, from the largest down. Radix 20 also pays for its registers.
constexpr std::array<Radix, 13> all_radices{{{20, 12},
                                             {16, 9.4},
                                             {15, 10.4},
                                             {14, 10.6},
                                             {12, 8},
                                             {10, 8.4},
                                             {8, 6.5},
                                             {7, 8.6},
                                             {6, 6},
                                             {5, 6.4},
                                             {4, 4},
                                             {3, 4},
                                             {2, 2}}};

/// Of a first stage, as KEPT_OUTPUTS in fft.cl.
std::size_t kept_outputs(std::size_t radix, bool real_signal) { return real_signal ? radix / 2 + 1 : radix; }

/// Goes through every product of radices that does not rise from stage to stage, apart from the last.
class RadixSearch {
public:
    explicit RadixSearch(const FftDemands& demands) : demands_(demands) {
        const std::size_t divisor = std::lcm(demands.last_divisor, demands.exact && demands.shortest % 2 == 1 ? 1 : 2);
        for (const Radix& last : all_radices) {
            if (!allowed(last, demands.largest_last) || last.size % divisor != 0) continue;
            stages_ = {last.size};
            extend(last.size, cost_of(last), demands.largest_radix);
        }
    }

    std::vector<std::size_t> best;

private:
    /// A factor of 7 is only for a length that must have it.
    [[nodiscard]] bool allowed(const Radix& radix, std::size_t largest) const {
        return radix.size <= largest && (demands_.exact ? demands_.shortest % radix.size == 0 : radix.size % 7 != 0);
    }

    [[nodiscard]] double cost_of(const Radix& radix) const {
        return radix.operations + demands_.butterfly_cost / static_cast<double>(radix.size);
    }

    void extend(std::size_t length, double operations, std::size_t largest) {
        if (length >= demands_.shortest) {
            const std::size_t first = stages_.size() > 1 ? stages_[1] : 1;
            const std::size_t kept = length / first * kept_outputs(first, demands_.real_signal);
            const double cost = static_cast<double>(kept) * (operations + demands_.work_per_value);
            if (cost >= lowest_ || (demands_.exact && length > demands_.shortest)) return;
            lowest_ = cost;
            best.assign(stages_.begin() + 1, stages_.end());
            best.push_back(stages_.front());
            return;
        }
        for (const Radix& radix : all_radices) {
            if (!allowed(radix, largest) || stages_.size() == max_stages) continue;
            stages_.push_back(radix.size);
            extend(length * radix.size, operations + cost_of(radix) + demands_.stage_cost, radix.size);
            stages_.pop_back();
        }
    }

    FftDemands demands_;
    std::vector<std::size_t> stages_;  ///< the last one first
    double lowest_ = std::numeric_limits<double>::infinity();
};

}  // namespace

std::vector<std::size_t> choose_radices(const FftDemands& demands) { return RadixSearch(demands).best; }

std::size_t FftShape::length() const {
    return std::accumulate(radices.begin(), radices.end(), std::size_t{1}, std::multiplies{});
}

std::size_t FftShape::kept() const {
    return radices.size() < 2 ? length() : length() / radices[0] * kept_outputs(radices[0], real_signal);
}

int FftShape::multiplicity(std::size_t block) const {
    return kept() == length() || 2 * frequency(block, 0) % radices[0] == 0 ? 1 : 2;
}

std::size_t FftShape::frequency(std::size_t block, std::size_t q) const {
    std::size_t k = q;
    for (std::size_t stage = radices.size() - 1; stage-- > 0; block /= radices[stage])
        k = k * radices[stage] + block % radices[stage];
    return k;
}

std::vector<std::size_t> FftShape::half_spectrum() const {
    std::vector<std::size_t> frequencies;
    std::vector<bool> listed(length());
    const std::size_t count = blocks();
    for (std::size_t i = 0; i < listed.size(); ++i) {
        const std::size_t k = frequency(i % count, i / count);
        if (listed[(listed.size() - k) % listed.size()]) continue;
        listed[k] = true;
        frequencies.push_back(k);
    }
    return frequencies;
}

std::vector<double> FftShape::twiddles() const {
    std::vector<double> table;
    std::size_t span = length();
    for (const std::size_t radix : radices) {
        const double unit = -2 * std::numbers::pi / static_cast<double>(span);
        span /= radix;
        for (std::size_t i = span; i < radix * span; ++i) {
            const std::size_t turns = i / span * (i % span);
            const double angle = unit * static_cast<double>(turns);
            table.insert(table.end(), {std::cos(angle), std::sin(angle)});
        }
    }
    table.resize(2 * length());
    if (!chirp) return table;
    const Chirp tables(filled, length());
    const auto add = [&](std::complex<double> z) { table.insert(table.end(), {z.real(), z.imag()}); };
    std::ranges::for_each(tables.factors, add);
    table.resize(4 * length());
    const std::size_t count = blocks();
    for (std::size_t i = 0; i < tables.filter.size(); ++i) add(tables.filter[frequency(i % count, i / count)]);
    return table;
}

runtime::ProgramSource FftShape::source() const {
    runtime::ProgramSource program{
        .files = {kernels::lanes, kernels::butterflies, kernels::fft, kernels::half_spectrum, kernels::chirp},
        .flush_denormals = true,
        .ignore_sign_of_zero = true};
    for (std::size_t stage = 0; stage + 1 < max_stages; ++stage)
        program.define("RADIX" + std::to_string(stage), stage + 1 < radices.size() ? radices[stage] : 1);
    return program.define("LAST", last())
        .define("FILLED", filled)
        .define("LANES", lanes)
        .define("SIDE", side)
        .define("STACK", stack)
        .define("GROUP", group)
        .define("PARTS", parts)
        .define("STAGES", radices.size())
        .define("GLOBAL_SCRATCH", global_scratch)
        .define("REAL_SIGNAL", real_signal)
        .define("PAIRED", paired);
}

}  // namespace fieldkiln::numerics
