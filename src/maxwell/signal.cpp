#include <fieldkiln/maxwell/signal.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include <fieldkiln/expr/evaluator.hpp>
#include <fieldkiln/runtime/error.hpp>

namespace fieldkiln::maxwell {
namespace {

using expr::Op;
using expr::Scalar;
using std::numbers::pi;

constexpr double tail = 4;  // widths from the centre, where a Gaussian is 1e-7

// The distance from the peak of a Gaussian's spectrum to a tenth of it, times the Gaussian's width.
double tenth() { return std::sqrt(std::numbers::ln10) / pi; }

Scalar now() { return Scalar(expr::Variable::t); }

void require_positive(double value, std::string_view name) {
    if (!(value > 0) || !std::isfinite(value))
        throw InputError(fmt::format("the waveform's {} must be positive, not {}", name, value));
}

Signal under_gaussian(const std::function<Scalar(const Scalar& from_centre)>& carrier, double frequency, double width,
                      std::optional<double> given_centre) {
    require_positive(width, "width");
    const double centre = given_centre.value_or(tail * width);
    const Scalar u = (now() - centre) / width;
    Signal signal = Signal::expression(Scalar::apply(Op::exp, {-(u * u)}) * carrier(now() - centre));
    signal.end = centre + tail * width;
    signal.band = Band{std::max(frequency - tenth() / width, 0.0), frequency + tenth() / width};
    return signal;
}

}  // namespace

Signal Signal::sine(double frequency, std::optional<double> ramp) {
    require_positive(frequency, "frequency");
    const double rise = ramp.value_or(3 / frequency);
    Scalar root = 1;
    if (rise != 0) {
        require_positive(rise, "ramp");
        root = Scalar::apply(Op::sin, {pi / 2 * Scalar::apply(Op::min, {now() / rise, 1})});
    }
    Signal signal = expression(root * root * Scalar::apply(Op::sin, {2 * pi * frequency * now()}));
    signal.band = Band{frequency, frequency};
    return signal;
}

Signal Signal::gaussian(double width, std::optional<double> centre) {
    return under_gaussian([](const Scalar&) { return Scalar(1); }, 0, width, centre);
}

Signal Signal::modulated_gaussian(double frequency, double width, std::optional<double> centre) {
    require_positive(frequency, "frequency");
    return under_gaussian([&](const Scalar& t) { return Scalar::apply(Op::sin, {2 * pi * frequency * t}); }, frequency,
                          width, centre);
}

Signal Signal::pulse(Band band) {
    if (!(band.low >= 0 && band.high > band.low)) {
        throw InputError(fmt::format("a pulse's band needs a low frequency and then a higher one, not {:g} and {:g} Hz",
                                     band.low, band.high));
    }
    Signal signal = modulated_gaussian(band.centre(), 2 * tenth() / (band.high - band.low));
    signal.band = band;
    return signal;
}

Signal Signal::table(std::vector<double> times, std::vector<double> values) {
    if (times.size() < 2 || times.size() != values.size())
        throw InputError("a waveform's table needs at least two times, and a value for each");
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (!std::isfinite(times[i]) || !std::isfinite(values[i]) || (i > 0 && times[i] <= times[i - 1]))
            throw InputError(fmt::format("a waveform's table must be finite and its times ascend; see row {}", i + 1));
    }
    const double last = times.back();
    const auto rows =
        std::make_shared<const std::array<std::vector<double>, 2>>(std::array{std::move(times), std::move(values)});
    const auto value = [rows](double t) -> double {
        const auto& [x, y] = *rows;
        if (t < 0 || t < x.front() || t > x.back()) return 0;
        const auto i = std::upper_bound(x.begin(), x.end() - 1, t) - x.begin() - 1;
        return std::lerp(y[i], y[i + 1], (t - x[i]) / (x[i + 1] - x[i]));
    };
    return {value, last};
}

Signal Signal::expression(const Scalar& of_time) {
    if ((of_time.uses() & expr::position_variables) != 0) throw InputError("a waveform may depend on t alone");
    return {[evaluate = expr::Evaluator({&of_time, 1})](double t) mutable {
        const double found = t < 0 ? 0 : evaluate({0, 0, 0, t})[0];
        if (!std::isfinite(found)) throw Error(fmt::format("the waveform is not finite at t = {:g} s", t));
        return found;
    }};
}

double Signal::quiet_after(double until, double step) const {
    if (std::isfinite(end)) return end;
    double peak = 0;
    double quiet = 0;
    const auto samples = static_cast<std::uint64_t>(std::ceil(until / step));
    for (std::uint64_t i = 0; i <= samples; ++i) {
        const double size = std::abs(value(static_cast<double>(i) * step));
        peak = std::max(peak, size);
        if (size > 1e-6 * peak) quiet = static_cast<double>(i + 1) * step;
    }
    // One small sample at the end may be only a change of sign.
    return quiet + step <= until ? quiet : end;
}

Complex Signal::transform(double frequency, double until, double step) const {
    const double span = std::min(until, end);
    if (!(span > 0)) return 0;
    const auto intervals = static_cast<std::uint64_t>(std::ceil(span / step));
    const double h = span / static_cast<double>(intervals);
    Complex sum = 0;
    for (std::uint64_t i = 0; i <= intervals; ++i) {
        const double t = static_cast<double>(i) * h;
        sum += (i == 0 || i == intervals ? h / 2 : h) * value(t) * std::polar(1.0, 2 * pi * frequency * t);
    }
    return sum;
}

}  // namespace fieldkiln::maxwell
