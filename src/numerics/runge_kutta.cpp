#include <fieldkiln/numerics/runge_kutta.hpp>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace fieldkiln::numerics {

std::complex<double> Tableau::gain(std::complex<double> z) const {
    std::vector<std::complex<double>> states{1};
    for (const std::vector<double>& row : rows)
        states.push_back(1.0 + z * std::inner_product(row.begin(), row.end(), states.begin(), std::complex<double>{}));
    return states.back();
}

const Tableau& heun() {
    static const Tableau tableau{{{1}, {0.5, 0.5}}, {0, 1}};
    return tableau;
}

const Tableau& classic_runge_kutta() {
    static const Tableau tableau{{{0.5}, {0, 0.5}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}}, {0, 0.5, 0.5, 1}};
    return tableau;
}

const Tableau& low_storage_runge_kutta() {
    static const Tableau tableau = [] {
        // k <- a k + dt f, then y <- y + b k
        constexpr std::array a{0.0, -567301805773.0 / 1357537059087, -2404267990393.0 / 2016746695238,
                               -3550918686646.0 / 2091501179385, -1275806237668.0 / 842570457699};
        constexpr std::array b{1432997174477.0 / 9575080441755, 5161836677717.0 / 13612068292357,
                               1720146321549.0 / 2090206949498, 3134564353537.0 / 4481467310338,
                               2277821191437.0 / 14882151754819};
        Tableau result;
        std::vector<double> k;
        std::vector<double> y;
        for (std::size_t stage = 0; stage < a.size(); ++stage) {
            result.times.push_back(std::reduce(y.begin(), y.end()));
            for (double& share : k) share *= a[stage];
            k.push_back(1);
            y.push_back(0);
            for (std::size_t slope = 0; slope <= stage; ++slope) y[slope] += b[stage] * k[slope];
            result.rows.push_back(y);
        }
        return result;
    }();
    return tableau;
}

std::vector<HornerStage> horner_form(const Tableau& tableau) {
    // The forcing at each stage's time reaches the result through j factors of dt L with the weights b A^j.
    std::vector<HornerStage> stages(tableau.rows.size());
    std::vector<double> weights = tableau.rows.back();
    for (HornerStage& stage : stages | std::views::reverse) {
        stage.weight = std::reduce(weights.begin(), weights.end());
        stage.forcing = weights;
        for (double& share : stage.forcing) share /= stage.weight;
        std::ranges::fill(weights, 0);
        for (std::size_t i = 1; i < weights.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) weights[j] += stage.forcing[i] * tableau.rows[i - 1][j];
        }
    }
    return stages;
}

const Tableau& dormand_prince() {
    static const Tableau tableau{
        {{1.0 / 5},
         {3.0 / 40, 9.0 / 40},
         {44.0 / 45, -56.0 / 15, 32.0 / 9},
         {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
         {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
         {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}},
        {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1},
        {71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}};
    return tableau;
}

}  // namespace fieldkiln::numerics
