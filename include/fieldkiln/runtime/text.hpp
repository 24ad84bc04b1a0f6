// Numbers and suggestions as they appear in messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fieldkiln::runtime {

/// "6.0 GiB". Takes a double so that a request too large for 64 bits still prints.
[[nodiscard]] std::string format_bytes(double bytes);

/// "; did you mean 'NEAREST'?", or nothing when no candidate is close to `word`.
[[nodiscard]] std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace fieldkiln::runtime
