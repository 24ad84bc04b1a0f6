// Set-up work shared among the host's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace fieldkiln::runtime {

/// Calls `work` on ranges [begin, end) that together cover [0, count) once, on as many threads as the affinity mask
/// has cores; a count of 1 runs inline. If ranges throw, the exception of the lowest is rethrown and later ones may
/// never run. Where the ranges are cut depends on the number of cores, so results must not.
void parallel_for(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& work);

}  // namespace fieldkiln::runtime
