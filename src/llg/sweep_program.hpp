// The host's side of sweep.cl: its sizes and its defines.
#pragma once

#include <fieldkiln/llg/device_magnet.hpp>

namespace fieldkiln::llg {

/// Per system: the moment, then the energies.
inline constexpr std::size_t sweep_sums = 3 + energy_terms.size();

/// Groups per system.
[[nodiscard]] std::size_t sweep_parts(const Layout& layout);
[[nodiscard]] numerics::SumShape sweep_sum_shape(const Layout& layout);

/// Everything before the file that defines `update`.
[[nodiscard]] runtime::ProgramSource sweep_source(const Cells& cells, const Layout& layout,
                                                  const runtime::DeviceInfo& device, bool adds_field);

}  // namespace fieldkiln::llg
