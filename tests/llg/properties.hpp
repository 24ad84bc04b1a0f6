#pragma once

#include <cstdint>

namespace fieldkiln::test {

/// Draws a model, a storage order and a tiling, and checks two steps, the sums and a profile against the reference.
/// The seed's lowest bits choose the GPU or CPU loop and the precision.
void check_random_model(std::uint64_t seed);

}  // namespace fieldkiln::test
