// Results and profiles as rows of text, for the terminal and the report alike.
#pragma once

#include <fieldkiln/driver/module.hpp>

namespace fieldkiln::driver {

struct TextTable {
    std::string title;
    std::vector<std::string> header;  ///< may be empty
    std::vector<std::vector<std::string>> rows;

    /// The header and rows in aligned columns.
    [[nodiscard]] std::string aligned() const;
};

/// First the single values of a summary's `results`, then a table for each list of records in it.
/// NAME and NAME_error share a cell.
[[nodiscard]] std::vector<TextTable> result_tables(const Json& results);

}  // namespace fieldkiln::driver
