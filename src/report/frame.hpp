// The axes that plots and pictures share.
#pragma once

#include <fieldkiln/report/figure.hpp>

namespace fieldkiln::report {

/// Maps the values from `low` to `high` onto the pixels from `first` to `last`.
struct Axis {
    Quantity quantity;
    double low = 0;
    double high = 1;
    double first = 0;
    double last = 0;

    [[nodiscard]] double pixel(double value) const { return first + (value - low) / (high - low) * (last - first); }
};

/// A whole figure: `content` inside a box with ticks, labels and a title.
[[nodiscard]] std::string framed(const std::string& title, const Axis& x, const Axis& y, const std::string& content,
                                 double height);

inline constexpr double figure_width = 560;
inline constexpr double plot_left = 78;
inline constexpr double plot_top = 34;
inline constexpr double space_below = 50;  ///< for the x axis's ticks and label

}  // namespace fieldkiln::report
