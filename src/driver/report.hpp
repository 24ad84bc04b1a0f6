#pragma once

#include <fieldkiln/driver/module.hpp>
#include <fieldkiln/io/output_folder.hpp>

namespace fieldkiln::driver {

/// Writes report.html in a folder that this process already holds.
std::filesystem::path write_report(const Modules& modules, io::OutputFolder& folder);

}  // namespace fieldkiln::driver
