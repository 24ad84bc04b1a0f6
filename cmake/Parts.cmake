function(fieldkiln_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endfunction()

# Headers that nearly every source needs, compiled once.
file(CONFIGURE OUTPUT generated/headers.cpp CONTENT "")
add_library(fieldkiln_headers OBJECT ${PROJECT_BINARY_DIR}/generated/headers.cpp)
target_link_libraries(fieldkiln_headers PRIVATE fmt::fmt)
target_precompile_headers(fieldkiln_headers PRIVATE <algorithm> <chrono> <complex> <filesystem> <functional> <map>
                          <memory> <optional> <ranges> <span> <sstream> <variant> <vector> <fmt/format.h>)
fieldkiln_warnings(fieldkiln_headers)

# fieldkiln_part(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# The library fieldkiln::NAME from src/NAME/ and cl/NAME/, with its tests from tests/NAME/.
function(fieldkiln_part name)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cl/${name}/*.cl)

    add_library(fieldkiln_${name} STATIC ${sources})
    add_library(fieldkiln::${name} ALIAS fieldkiln_${name})
    target_include_directories(fieldkiln_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/generated)
    target_link_libraries(fieldkiln_${name} ${ARGN})
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(fieldkiln_${name} REUSE_FROM fieldkiln_headers)
    endif()
    fieldkiln_warnings(fieldkiln_${name})
    if(kernels)
        fieldkiln_embed(fieldkiln_${name} ${name} kernels ${kernels})
    endif()
    if(BUILD_TESTING)
        fieldkiln_tests(${name})
    endif()
endfunction()

# fieldkiln_embed(TARGET PART GROUP files...)
# Compiles text files into TARGET. <fieldkiln/PART/GROUP.hpp> declares one runtime::EmbeddedFile per file, named as
# the file is, less any .cl, and the list `all`, in the namespace fieldkiln::PART::GROUP.
function(fieldkiln_embed target part group)
    set(stem ${PROJECT_BINARY_DIR}/generated/fieldkiln/${part}/${group})
    set(declarations "")
    set(definitions "")
    set(names "")
    foreach(file IN LISTS ARGN)
        get_filename_component(name ${file} NAME)
        string(REGEX REPLACE "\\.cl$" "" name ${name})
        string(MAKE_C_IDENTIFIER ${name} name)
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${file})
        file(READ ${file} text)
        string(APPEND declarations "extern const runtime::EmbeddedFile ${name};\n")
        string(APPEND definitions
               "constexpr runtime::EmbeddedFile ${name}{\"${path}\", R\"embedded(${text})embedded\"sv};\n")
        string(APPEND names "${name}, ")
    endforeach()
    list(LENGTH ARGN count)
    set(list_type "std::array<runtime::EmbeddedFile, ${count}>")
    file(CONFIGURE OUTPUT ${stem}.hpp @ONLY CONTENT [[
#pragma once
#include <array>
#include <fieldkiln/runtime/embedded_file.hpp>
namespace fieldkiln::@part@::@group@ {
@declarations@extern const @list_type@ all;
}
]])
    file(CONFIGURE OUTPUT ${stem}.cpp @ONLY CONTENT [[
#include "@group@.hpp"
using namespace std::string_view_literals;
namespace fieldkiln::@part@::@group@ {
@definitions@constexpr @list_type@ all{@names@};
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    target_sources(${target} PRIVATE ${stem}.cpp)
endfunction()
