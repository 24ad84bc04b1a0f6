#include <fieldkiln/cli/program.hpp>

int main(int argc, char** argv) {
    return fieldkiln::cli::run_program(fieldkiln::cli::built_in_modules(), {argv + 1, argv + argc});
}
