#include <fieldkiln/cli/program.hpp>
#include <fieldkiln/llg/module.hpp>

namespace fieldkiln::cli {

driver::Modules built_in_modules() { return {llg::make_module()}; }

}  // namespace fieldkiln::cli
