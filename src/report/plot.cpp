#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/report/page.hpp>
#include <limits>

#include "frame.hpp"

namespace fieldkiln::report {
namespace {

constexpr double height = 360;

/// A few series get colours that colour-blind readers can tell apart (Okabe and Ito's, then two of Tol's);
/// many run from blue to red.
std::string colour(std::size_t index, std::size_t count) {
    constexpr std::array distinct{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                  "#56b4e9", "#000000", "#882255", "#999933"};
    return count <= distinct.size() ? distinct[index] : fmt::format("hsl({},70%,42%)", 250 - 250 * index / (count - 1));
}

double error_at(const Series& series, std::size_t i) {
    return i < series.error.size() && std::isfinite(series.error[i]) ? series.error[i] : 0;
}

bool drawable(const Series& series, std::size_t i) { return std::isfinite(series.x[i]) && std::isfinite(series.y[i]); }

/// Leaves a margin, and gives a constant or empty series some range.
void widen(Axis& axis) {
    if (axis.low > axis.high) axis.low = axis.high = 0;
    const double size = std::max(std::abs(axis.low), std::abs(axis.high));
    const double margin = size < 1e-290 ? 1 : std::max(0.04 * (axis.high - axis.low), 1e-4 * size);
    axis.low -= margin;
    axis.high += margin;
}

std::string draw(const Series& series, const std::string& stroke, const Axis& x, const Axis& y) {
    std::string line;
    std::string markers;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        if (!drawable(series, i)) continue;
        const double across = x.pixel(series.x[i]);
        line += fmt::format("{:.1f},{:.1f} ", across, y.pixel(series.y[i]));
        if (series.error.empty() && series.x.size() > 1) continue;
        markers += fmt::format(R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="2.5"/><path d="M{0:.1f} {2:.1f}V{3:.1f}"/>)",
                               across, y.pixel(series.y[i]), y.pixel(series.y[i] - error_at(series, i)),
                               y.pixel(series.y[i] + error_at(series, i)));
    }
    return fmt::format(R"(<g stroke="{0}" fill="{0}" stroke-width="1.4"><polyline fill="none" points="{1}"/>{2}</g>)",
                       stroke, line, markers);
}

}  // namespace

std::string to_svg(const Plot& plot) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::size_t letters = 0;
    for (const Series& series : plot.series) letters = std::max(letters, series.label.size());
    const bool legend = letters > 0;
    const double legend_width = std::clamp(30 + 7.5 * static_cast<double>(letters), 112.0, 200.0);
    Axis x{plot.x, infinity, -infinity, plot_left, figure_width - (legend ? legend_width : 20)};
    Axis y{plot.y, infinity, -infinity, height - space_below, plot_top};
    for (const Series& series : plot.series) {
        for (std::size_t i = 0; i < series.x.size(); ++i) {
            if (!drawable(series, i)) continue;
            x.low = std::min(x.low, series.x[i]);
            x.high = std::max(x.high, series.x[i]);
            y.low = std::min(y.low, series.y[i] - error_at(series, i));
            y.high = std::max(y.high, series.y[i] + error_at(series, i));
        }
    }
    widen(x);
    widen(y);

    std::string content;
    if (plot.marked_x) {
        content += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#777" stroke-dasharray="4 4"/>)",
                               x.pixel(*plot.marked_x), y.first, y.last);
    }
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
        const std::string stroke = colour(i, plot.series.size());
        content += draw(plot.series[i], stroke, x, y);
        if (!legend) continue;
        const double row = plot_top + 8 + 17 * static_cast<double>(i);
        content += fmt::format(R"(<path d="M{} {}h14" stroke="{}" stroke-width="3"/><text x="{}" y="{}">{}</text>)",
                               x.last + 8, row, stroke, x.last + 27, row + 4, escaped(plot.series[i].label));
    }
    return framed(plot.title, x, y, content, height);
}

}  // namespace fieldkiln::report
