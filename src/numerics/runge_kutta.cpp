#include <fieldkiln/numerics/runge_kutta.hpp>

#include <numeric>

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
