// Explicit Runge-Kutta schemes, for solvers that fuse the sum over stages into their own kernel (runge_kutta.cl).
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace fieldkiln::numerics {

struct Tableau {
    /// Row i gives the state after stage i from the slopes so far; the last row gives the step's result.
    std::vector<std::vector<double>> rows;
    std::vector<double> times;  ///< of each stage, as a fraction of the step
    /// If not empty, the error from all slopes and one more at the result, which is the next step's first.
    std::vector<double> error;

    /// The factor by which one step multiplies y, if dt dy/dt = z y.
    [[nodiscard]] std::complex<double> gain(std::complex<double> z) const;
};

[[nodiscard]] const Tableau& heun();
[[nodiscard]] const Tableau& classic_runge_kutta();
/// Five stages of fourth order (Carpenter and Kennedy, NASA TM 109112, 1994).
[[nodiscard]] const Tableau& low_storage_runge_kutta();
/// Fifth order, with an error estimate of fourth (Dormand and Prince, 1980).
[[nodiscard]] const Tableau& dormand_prince();

/// For dy/dt = L y + f(t), a step is a polynomial in dt L, and Horner's rule takes it without storing a slope:
///     v <- y + weight dt (L v + sum_i forcing[i] f(t + times[i] dt))
/// for each stage, from v = y. The last v is the result.
struct HornerStage {
    double weight = 1;
    std::vector<double> forcing;
};
[[nodiscard]] std::vector<HornerStage> horner_form(const Tableau& tableau);

/// Mirrors StageWeights in runge_kutta.cl.
template <class Real>
struct StageWeights {
    std::array<Real, 6> weights{};
    Real own = 0;
    Real carry = 0;
    std::array<std::int32_t, 6> slots{};
    std::int32_t slot = -1;

    /// For a row of `tableau`, with the slope of stage j in `places[j]`. A stage past the last place keeps nothing.
    /// Successive stages may share a place if only the last row reads their slopes: it then holds their running sum,
    /// in units of the newest one's weight.
    [[nodiscard]] static StageWeights of(const Tableau& tableau, std::span<const double> row, double step,
                                         std::span<const std::int32_t> places) {
        const std::size_t stage = row.size() - 1;
        const auto summed = [&](std::size_t j) { return j > 0 && j < places.size() && places[j] == places[j - 1]; };
        StageWeights result{.own = static_cast<Real>(step * row[stage]),
                            .slot = stage < places.size() ? places[stage] : -1};
        for (std::size_t j = 0; j < stage && j < places.size(); ++j) {
            result.weights[j] = static_cast<Real>(step * row[j]);
            result.slots[j] = places[j];
            if (summed(j)) result.weights[j - 1] = 0;
        }
        const std::vector<double>& last = tableau.rows.back();
        if (summed(stage)) result.carry = static_cast<Real>(last[stage - 1] / last[stage]);
        return result;
    }
};

}  // namespace fieldkiln::numerics
