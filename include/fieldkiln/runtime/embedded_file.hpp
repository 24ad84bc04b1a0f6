#pragma once

#include <string_view>

namespace fieldkiln::runtime {

/// A text file compiled into the program by `fieldkiln_embed`.
struct EmbeddedFile {
    std::string_view path;  ///< relative to the project's root
    std::string_view text;
};

}  // namespace fieldkiln::runtime
