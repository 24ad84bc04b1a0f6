// Meshes, models and exact fields for the tests of the solver and its step.
#pragma once

#include <string>

#include <fieldkiln/maxwell/model.hpp>

#include "support/random.hpp"

namespace fieldkiln::test {

using Field = std::function<maxwell::Fields(const mesh::Point&)>;

/// From tests/data/mesh, without the ending.
[[nodiscard]] std::shared_ptr<mesh::Tetrahedra> stored_mesh(const std::string& name, double unit = 1);
[[nodiscard]] std::shared_ptr<mesh::Tetrahedra> cube_mesh(std::size_t bricks, double side = 1);
/// The unit cube, with its inner nodes moved and its inner edges bent.
[[nodiscard]] std::shared_ptr<mesh::Tetrahedra> bent_cube(std::size_t bricks);

[[nodiscard]] mesh::Point centre_of(const mesh::Tetrahedra& mesh, mesh::Index cell);
/// The outer faces at the lower or upper end of an axis.
[[nodiscard]] std::vector<mesh::Face> side_of(const mesh::Tetrahedra& mesh, int axis, bool upper);
void make_periodic(mesh::Tetrahedra& mesh, int axis);

/// Lines a cube round the origin, from `inner` to `outer`, with a layer that reflects `reflection`, and opens its
/// walls.
void add_layer(maxwell::Model& model, double inner, double outer, double reflection, double shift);

/// A box of up to `most_bricks` a side with random grading, slivers, curvature, materials and walls, at order 1.
[[nodiscard]] maxwell::Model random_model(Random& random, std::size_t most_bricks);
/// Adds conductors and poles, with rates round `rate`.
void add_random_media(maxwell::Model& model, Random& random, double rate);

/// A model with curved cells, periodic, open and magnetic walls, a layer, and materials with up to two poles.
[[nodiscard]] maxwell::Model model_with_everything(std::size_t bricks, int order, maxwell::Integrator integrator);
/// A point current and a delayed wave on the lower x side, which rise smoothly over `time`.
[[nodiscard]] maxwell::Sources some_sources(const mesh::Tetrahedra& mesh, double time);

/// The (1, 1, 1) mode of a metal cube of this side, with the amplitudes that are cos(w t) and sin(w t) in a vacuum.
[[nodiscard]] Field cube_mode(double of_e, double of_h, double side = 1);
[[nodiscard]] double cube_mode_rate(double side = 1);

/// Unrelated values at all points, so that its projection holds every mode.
[[nodiscard]] maxwell::Fields noise(const mesh::Point& point);

}  // namespace fieldkiln::test
