// Arithmetic on points, and boxes round them.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fieldkiln/mesh/mesh.hpp>
#include <limits>

namespace fieldkiln::mesh {

inline Point operator+(const Point& a, const Point& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Point operator-(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Point operator*(double s, const Point& a) { return {s * a[0], s * a[1], s * a[2]}; }
inline Point& operator+=(Point& a, const Point& b) { return a = a + b; }
inline double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double norm(const Point& a) { return std::sqrt(dot(a, a)); }
inline Point cross(const Point& a, const Point& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double determinant(const Point& a, const Point& b, const Point& c) { return dot(a, cross(b, c)); }
inline double largest_entry(const Point& a) { return std::max({std::abs(a[0]), std::abs(a[1]), std::abs(a[2])}); }

/// How far rounding, and 16 digits in a file, may have moved a point.
inline double rounding_at(const Point& point) { return 4e-15 * largest_entry(point); }

inline std::string format_point(const Point& p) { return fmt::format("({:.6g}, {:.6g}, {:.6g}) m", p[0], p[1], p[2]); }

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::array<Point, 2> empty_box{{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}}};

inline void enclose(std::array<Point, 2>& box, const Point& point) {
    for (int i = 0; i < 3; ++i) {
        box[0][i] = std::min(box[0][i], point[i]);
        box[1][i] = std::max(box[1][i], point[i]);
    }
}

}  // namespace fieldkiln::mesh
