// The host's side of fft.cl: which lengths and radices to use, and the tables and defines that go with them.
#pragma once

#include <fieldkiln/runtime/program.hpp>
#include <vector>

namespace fieldkiln::numerics {

/// What the radices of a transform must satisfy.
struct FftDemands {
    std::size_t shortest = 1;
    bool exact = false;  ///< no longer length will do
    bool real_signal = false;
    std::size_t largest_radix = 16;
    std::size_t largest_last = 16;
    std::size_t last_divisor = 1;  ///< the last radix is a multiple of this, and even unless the length must be odd
    /// Beside the arithmetic, in operations: for each value and stage, each butterfly, and each value.
    double stage_cost = 10;
    double butterfly_cost = 0;
    double work_per_value = 20;
};

/// The radices, by stage, of the cheapest transform that meets the demands; empty if none has the exact length.
[[nodiscard]] std::vector<std::size_t> choose_radices(const FftDemands& demands);

/// One kernel's transforms, with the names of fft.cl.
struct FftShape {
    std::vector<std::size_t> radices;
    std::size_t filled = 1;
    std::size_t lanes = 1;
    std::size_t side = 1;
    std::size_t stack = 1;
    std::size_t group = 1;
    std::size_t parts = 1;
    bool global_scratch = false;
    bool real_signal = false;
    bool chirp = false;   ///< chirp.cl finds the frequencies of the `filled` values
    bool paired = false;  ///< each line of the chirp is two real ones

    [[nodiscard]] std::size_t length() const;
    [[nodiscard]] std::size_t last() const { return radices.back(); }
    /// The frequencies that the transform gives: all, or for a real signal a little over half.
    [[nodiscard]] std::size_t kept() const;
    /// The frequencies that the kernel stores.
    [[nodiscard]] std::size_t outputs() const { return paired ? filled / 2 + 1 : chirp ? filled : kept(); }
    [[nodiscard]] std::size_t blocks() const { return kept() / last(); }
    [[nodiscard]] std::size_t group_lines() const { return side * stack; }
    [[nodiscard]] std::size_t launches() const { return parts == 1 ? 1 : radices.size(); }
    /// The reals that one group's transform keeps between stages.
    [[nodiscard]] std::size_t scratch_values() const {
        return blocks() == 1 ? 0 : 2 * lanes * blocks() * (last() | 1) * group_lines();
    }
    /// That of value q of a block, after the forward transform.
    [[nodiscard]] std::size_t frequency(std::size_t block, std::size_t q) const;
    /// 2 if the block's conjugate is not kept, and otherwise 1.
    [[nodiscard]] int multiplicity(std::size_t block) const;
    /// The frequencies of half_spectrum.cl, in its order.
    [[nodiscard]] std::vector<std::size_t> half_spectrum() const;
    /// `length()` complex factors, with the real and the imaginary part of each together; then chirp.cl's, if any.
    [[nodiscard]] std::vector<double> twiddles() const;
    [[nodiscard]] std::size_t twiddle_values() const { return (chirp ? 6 : 2) * length(); }
    /// The start of a program that uses fft.cl.
    [[nodiscard]] runtime::ProgramSource source() const;
};

}  // namespace fieldkiln::numerics
