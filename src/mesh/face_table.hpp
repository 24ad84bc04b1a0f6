#pragma once

#include <fieldkiln/mesh/tetrahedra.hpp>

#include "buckets.hpp"

namespace fieldkiln::mesh {

/// Every face of every cell, sorted by its vertices.
class Tetrahedra::FaceTable {
public:
    /// `cells` list their vertices in ascending order, and must outlive this.
    FaceTable(const std::vector<std::array<Index, 4>>& cells, std::size_t vertex_count)
        : cells_(cells),
          buckets_(
              4 * cells.size(), vertex_count, [&](Index face) { return cells[face / 4][face % 4 == 0 ? 1 : 0]; },
              [&](Index face) { return higher_vertices(face); }) {}

    /// Calls `visit`, on several threads, with each set of two or more faces that have the same vertices.
    template <class Visit>
    void for_each_meeting(Visit visit) const {
        runtime::parallel_for(buckets_.size(), [&](std::size_t begin, std::size_t end) {
            std::vector<Face> meeting;
            for (std::size_t vertex = begin; vertex < end; ++vertex) {
                const std::span<const Index> faces = buckets_[vertex];
                for (std::size_t i = 0; i < faces.size();) {
                    meeting.clear();
                    const std::uint64_t key = higher_vertices(faces[i]);
                    for (; i < faces.size() && higher_vertices(faces[i]) == key; ++i)
                        meeting.push_back(unpack(faces[i]));
                    if (meeting.size() > 1) visit(meeting);
                }
            }
        });
    }

    /// The first face with these vertices.
    [[nodiscard]] std::optional<Face> find(std::array<Index, 3> vertices) const {
        std::ranges::sort(vertices);
        if (vertices[2] >= buckets_.size()) return std::nullopt;
        const std::uint64_t key = pack(vertices[1], vertices[2]);
        const std::span<const Index> faces = buckets_[vertices[0]];
        const auto found = std::ranges::lower_bound(faces, key, {}, [&](Index face) { return higher_vertices(face); });
        if (found == faces.end() || higher_vertices(*found) != key) return std::nullopt;
        return unpack(*found);
    }

private:
    static std::uint64_t pack(Index middle, Index highest) { return std::uint64_t{middle} << 32 | highest; }
    static Face unpack(Index face) { return {face / 4, static_cast<std::uint8_t>(face % 4)}; }

    [[nodiscard]] std::uint64_t higher_vertices(Index face) const {
        const auto& cell = cells_[face / 4];
        return pack(cell[face % 4 < 2 ? 2 : 1], cell[face % 4 < 3 ? 3 : 2]);
    }

    const std::vector<std::array<Index, 4>>& cells_;
    Buckets buckets_;  ///< 4 cell + face, by lowest vertex
};

}  // namespace fieldkiln::mesh
