cmake_minimum_required(VERSION 3.22)
project(fieldkiln VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
option(BUILD_TESTING "Build the tests" ON)

find_package(PkgConfig REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip) # its CMake package fails without the zip tools

include(cmake/Parts.cmake)
if(BUILD_TESTING)
    enable_testing()
    include(cmake/Testing.cmake)
endif()

# Each part may use only those before it.
fieldkiln_part(runtime PUBLIC fmt::fmt PRIVATE OpenCL::OpenCL Boost::headers Threads::Threads)
fieldkiln_part(numerics PUBLIC fieldkiln::runtime PRIVATE Boost::headers)
fieldkiln_part(llg PUBLIC fieldkiln::numerics)
