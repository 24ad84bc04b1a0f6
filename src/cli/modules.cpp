#include <fieldkiln/cli/program.hpp>
#include <fieldkiln/llg/module.hpp>
#include <fieldkiln/maxwell/module.hpp>

namespace fieldkiln::cli {

driver::Modules built_in_modules() { return {llg::make_module(), maxwell::make_module()}; }

}  // namespace fieldkiln::cli
