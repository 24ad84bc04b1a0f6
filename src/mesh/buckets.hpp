// Sorting in two steps: by counting into many small buckets, then each bucket alone.
#pragma once

#include <algorithm>
#include <bit>
#include <fieldkiln/mesh/mesh.hpp>
#include <fieldkiln/runtime/parallel.hpp>
#include <numeric>
#include <span>

namespace fieldkiln::mesh {

template <class T>
void sort_unique(std::vector<T>& values) {
    if (!std::is_sorted(values.begin(), values.end())) std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The numbers from 0 up to a count, in order of bucket, then of key, then of number.
class Buckets {
public:
    template <class BucketOf, class KeyOf>
    Buckets(std::size_t count, std::size_t buckets, BucketOf bucket_of, KeyOf key_of)
        : items_(count), starts_(buckets + 2) {
        for (Index item = 0; item < count; ++item) ++starts_[bucket_of(item) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (Index item = 0; item < count; ++item) items_[starts_[bucket_of(item) + 1]++] = item;
        starts_.pop_back();
        runtime::parallel_for(buckets, [&](std::size_t begin, std::size_t end) {
            std::vector<std::pair<decltype(key_of(0)), Index>> keyed;
            for (std::size_t bucket = begin; bucket < end; ++bucket) {
                keyed.clear();
                for (const Index item : (*this)[bucket]) keyed.emplace_back(key_of(item), item);
                std::sort(keyed.begin(), keyed.end());
                for (std::size_t i = 0; i < keyed.size(); ++i) items_[starts_[bucket] + i] = keyed[i].second;
            }
        });
    }

    [[nodiscard]] std::size_t size() const noexcept { return starts_.size() - 1; }
    [[nodiscard]] std::span<const Index> operator[](std::size_t bucket) const {
        return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
    }
    [[nodiscard]] std::vector<Index> items() && { return std::move(items_); }

private:
    std::vector<Index> items_;
    std::vector<Index> starts_;
};

/// The places of `keys`, which have `bits` bits, in ascending order of key and then of place.
inline std::vector<Index> order_of(const std::vector<std::uint64_t>& keys, int bits) {
    const int bucket_bits = std::clamp(std::bit_width(keys.size()), 1, 16);
    const auto bucket_of = [&](Index place) { return keys[place] >> (bits - bucket_bits); };
    return Buckets(keys.size(), std::size_t{1} << bucket_bits, bucket_of, [&](Index place) { return keys[place]; })
        .items();
}

}  // namespace fieldkiln::mesh
