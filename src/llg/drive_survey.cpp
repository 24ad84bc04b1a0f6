#include <fieldkiln/llg/drive_survey.hpp>

#include <algorithm>
#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/expr/opencl.hpp>
#include <set>
#include <utility>

namespace fieldkiln::llg {

using namespace param;

namespace {

constexpr double finest = 1e-14;  // resolves a terahertz, and places a switching edge to 5 fs
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The phase that the fastest part of a signal turns through between samples. Each order of differences scales a tone
/// by this much, so the ratios of their largest find even a weak one. A jump or a kink gives about 1.
double phase_per_sample(std::vector<double> signal) {
    const auto [low, high] = std::ranges::minmax(signal);
    const double rounding = 1e-10 * std::max(std::abs(low), std::abs(high));
    double phase = 0;
    double lower = (high - low) / 2;
    for (int order = 1; order <= 3 && signal.size() > 1; ++order) {
        double higher = 0;
        for (std::size_t i = 0; i + 1 < signal.size(); ++i) {
            signal[i] = signal[i + 1] - signal[i];
            higher = std::max(higher, std::abs(signal[i]));
        }
        signal.pop_back();
        if (higher > rounding) phase = std::max(phase, higher / lower);
        lower = higher;
    }
    return phase;
}

/// The fewest samples from one change of direction to the next, counting changes above a thousandth of the range.
double shortest_swing(const std::vector<double>& signal) {
    const auto [low, high] = std::ranges::minmax(signal);
    const double notable = 1e-3 * (high - low);
    double shortest = infinity;
    double turned_at = -infinity;
    double extreme = signal.front();
    double direction = 0;
    for (std::size_t i = 0; i < signal.size(); ++i) {
        const double change = signal[i] - extreme;
        if (change * direction <= 0 && std::abs(change) <= notable) continue;
        if (change * direction <= 0)
            shortest = std::min(shortest, static_cast<double>(i) - std::exchange(turned_at, i));
        direction = change > 0 ? 1 : -1;
        extreme = signal[i];
    }
    return shortest;
}

/// The cells at which to follow a drive through time.
std::set<std::size_t> cells_to_follow(const Cells& cells, std::span<const expr::Scalar> components) {
    constexpr std::size_t most = 16;
    const auto [nx, ny, nz] = cells.grid().cells;
    std::set<std::size_t> chosen;
    if (const std::size_t middle = (nz / 2 * ny + ny / 2) * nx + nx / 2; cells.occupied(middle)) chosen.insert(middle);
    for (const expr::Scalar& component : components) {
        for (const expr::Scalar& part : expr::to_opencl(component, "drive").fields) {
            if (chosen.size() >= most) break;
            const std::vector<double> values = cells.sample(part);
            for (const double sign : {-1, 1}) {
                std::optional<std::size_t> extreme;
                for (std::size_t cell = 0; cell < values.size(); ++cell) {
                    if (cells.occupied(cell) && (!extreme || sign * (values[cell] - values[*extreme]) > 0))
                        extreme = cell;
                }
                chosen.insert(*extreme);
            }
        }
    }
    return chosen.empty() ? std::set<std::size_t>{0} : chosen;
}

/// Returns the drive's largest magnitude, and tightens the survey's times.
double follow(const Cells& cells, Parameter first, std::size_t width, double end, DriveSurvey& survey) {
    const std::span components(&cells.magnet().drives[first], width);
    const bool varies = std::ranges::any_of(
        components, [](const expr::Scalar& each) { return (each.uses() & expr::only(expr::Variable::t)) != 0; });
    // The most is prime, so that the samples do not keep step with a round period.
    const int intervals = varies && end > 0 ? static_cast<int>(std::clamp(end / finest, 1000.0, 2'000'003.0)) : 0;
    const double spacing = end / std::max(intervals, 1);
    expr::Evaluator evaluate(components);
    double peak = 0;
    for (const std::size_t cell : cells_to_follow(cells, components)) {
        const auto [x, y, z] = cells.grid().centre(cell);
        std::array<std::vector<double>, 3> signals;
        for (int i = 0; i <= intervals; ++i) {
            Vector value{};
            std::ranges::copy(evaluate({x, y, z, spacing * i}), value.begin());
            if (!std::isfinite(length(value))) continue;
            peak = std::max(peak, length(value));
            for (std::size_t c = 0; c < width; ++c) {
                if (cells.depends_on_time(first + c)) signals[c].push_back(value[c]);
            }
        }
        for (std::vector<double>& signal : signals) {
            if (signal.empty()) continue;
            if (intervals > 0)
                survey.shortest_swing = std::min(survey.shortest_swing, spacing * shortest_swing(signal));
            if (const double phase = phase_per_sample(std::move(signal)); phase > 0)
                survey.resolving_step =
                    std::min(survey.resolving_step, std::max(0.05 * spacing / phase, std::min(spacing, finest)));
        }
    }
    return peak;
}

}  // namespace

DriveSurvey survey_drives(const Cells& cells, double end) {
    DriveSurvey survey;
    survey.peaks = {follow(cells, field, 3, end, survey), follow(cells, temperature_scale, 1, end, survey),
                    follow(cells, zhang_li_current, 3, end, survey), follow(cells, slonczewski_current, 1, end, survey),
                    follow(cells, spin_orbit_current, 1, end, survey)};
    return survey;
}

void for_each_worst_case(const Cells& cells, const DrivePeaks& peaks,
                         const std::function<void(const Model&, double)>& visit) {
    const Grid& grid = cells.grid();
    double per_length = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) per_length += grid.cells[axis] > 1 ? 1 / grid.cell_size[axis] : 0;
    const double demag = cells.magnet().demag ? std::ranges::max(cells.values(saturation)) : 0;
    const double hottest = peaks.temperature_scale * std::ranges::max(cells.magnet().temperatures);
    // A bond's harmonic mean is at most twice the cell's own value, and at most the largest.
    const auto bond_bound = [&](Parameter parameter) {
        const auto [low, high] = std::ranges::minmax(cells.values(parameter));
        return [&cells, parameter, most = std::max(-low, high)](std::size_t cell) {
            return std::min(2 * std::abs(cells.at(parameter, cell)), most);
        };
    };
    const auto exchange = bond_bound(stiffness);
    const auto interface = bond_bound(dmi_interface);
    const auto bulk = bond_bound(dmi_bulk);
    Model worst;
    cells.for_each_material([&](const Model& model, std::size_t cell) {
        const auto size = [&](Parameter parameter) { return std::abs(cells.at(parameter, cell)); };
        worst = model;
        worst.material.stiffness = exchange(cell);
        worst.temperatures[0] = hottest > 0 ? hottest * model.hottest() : 0;
        const double lambda2 = size(slonczewski_lambda) * size(slonczewski_lambda);
        const double spin_current =
            peaks.slonczewski_current / size(slonczewski_thickness) *
                (size(slonczewski_polarisation) * std::max(lambda2, 1.0) / 2 + size(slonczewski_field_like)) +
            peaks.spin_orbit_current / size(spin_orbit_thickness) *
                (size(spin_orbit_damping_like) + size(spin_orbit_field_like)) / 2;
        const double drift =
            peaks.zhang_li_current * size(zhang_li_polarisation) * bohr_magneton / model.gamma0 * per_length;
        visit(worst, peaks.field + demag +
                         model.material.field_per_energy() * (interface(cell) + bulk(cell)) * per_length +
                         (hbar / mu0 * spin_current + drift) / (elementary_charge * model.material.saturation));
    });
}

}  // namespace fieldkiln::llg
