#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "read_case.hpp"

namespace fieldkiln::maxwell {
namespace {

constexpr std::size_t max_frequencies = 10'001;

Signal read_table(const Entry& waveform) {
    const std::vector<double> points = waveform.numbers("points");
    std::array<std::vector<double>, 2> columns;
    for (std::size_t i = 0; i < points.size(); ++i) columns[i % 2].push_back(points[i]);
    return waveform.blame("points", [&] { return Signal::table(columns[0], columns[1]); });
}

Signal read_signal(const Entry& waveform) {
    const std::string kind = waveform.choice("kind");
    const auto frequency = waveform.optional("frequency");
    if (kind == "pulse") {
        waveform.require({"band"});
        return waveform.blame("band", [band = waveform.band()] { return Signal::pulse(band); });
    }
    if (kind == "sine") {
        waveform.require({"frequency"}, {"ramp"});
        return waveform.blame("", [&, ramp = waveform.optional("ramp")] { return Signal::sine(*frequency, ramp); });
    }
    if (kind == "gaussian") {
        waveform.require({"width"}, {"delay", "frequency"});
        return waveform.blame("", [&, width = waveform.number("width"), delay = waveform.optional("delay")] {
            return frequency ? Signal::modulated_gaussian(*frequency, width, delay) : Signal::gaussian(width, delay);
        });
    }
    waveform.require({kind == "table" ? "points" : "value"});
    if (kind == "table") return read_table(waveform);
    const expr::Scalar value = waveform.input().expression(waveform.key("value")).entries[0];
    return waveform.blame("value", [&] { return Signal::expression(value); });
}

/// A pulse over the frequencies, and no narrower than a fifth of the highest, so that it is short.
Signal port_pulse(const Entry& section) {
    const auto [low, high] = std::ranges::minmax(read_frequencies(section, {}));
    const double spare = std::max(0.0, high / 5 - (high - low)) / 2;
    return Signal::pulse({low - spare, high + spare});
}

}  // namespace

std::vector<Signal> read_signals(const Entry& root) {
    std::vector<Signal> signals;
    const bool scatters = root.has("s_parameters");
    for (const char* list : {"source", "port"}) {
        for (const Entry& entry : root.tables(list)) {
            if (!entry.has("waveform")) continue;
            if (scatters) entry.fail("waveform", "[s_parameters] drives the ports itself, and allows no other source");
            signals.push_back(read_signal(entry.table("waveform")));
        }
    }
    if (scatters) signals.push_back(port_pulse(root.table("s_parameters")));
    return signals;
}

Band read_band(const Entry& section, std::span<const Signal> signals) {
    if (section.has("band")) return section.band();
    const Band band = signals.empty() ? Band{} : signals[0].band.value_or(Band{});
    if (!(band.low > 0 && band.low < band.high))
        section.fail("band", "missing; expected two frequencies in Hz, since no pulse comes first to give them");
    section.input().set_default(section.key("band"), fmt::format("[{:e}, {:e}]", band.low, band.high));
    return section.band();
}

std::vector<double> read_frequencies(const Entry& section, std::span<const Signal> signals) {
    const bool listed = section.has("frequencies");
    std::vector<double> frequencies = listed ? section.numbers("frequencies") : std::vector<double>{};
    const auto count =
        listed ? frequencies.size() : static_cast<std::size_t>(section.input().integer(section.key("points")));
    if (count > max_frequencies)
        section.fail(listed ? "frequencies" : "points", fmt::format("at most {} are allowed", max_frequencies));
    if (listed) {
        std::ranges::sort(frequencies);
        frequencies.erase(std::unique(frequencies.begin(), frequencies.end()), frequencies.end());
        return frequencies;
    }
    const Band band = read_band(section, signals);
    if (count == 1) return {band.centre()};
    for (std::size_t i = 0; i < count; ++i)
        frequencies.push_back(band.low +
                              (band.high - band.low) * static_cast<double>(i) / static_cast<double>(count - 1));
    return frequencies;
}

}  // namespace fieldkiln::maxwell
