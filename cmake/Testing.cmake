find_package(Catch2 REQUIRED)

# Catch2's main is slow to compile, so all test programs share one.
add_library(fieldkiln_test_main STATIC ${PROJECT_SOURCE_DIR}/tests/support/main.cpp)
target_link_libraries(fieldkiln_test_main PUBLIC Catch2::Catch2)
target_include_directories(fieldkiln_test_main PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fieldkiln_test_main PUBLIC FIELDKILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program per part, at build/tests/test_PART. Cases tagged [.long] run only under `ctest -C long -L long`.
function(fieldkiln_tests part)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${part}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(test_${part} ${sources})
    target_link_libraries(test_${part} PRIVATE fieldkiln::${part} fieldkiln_test_main)
    target_compile_options(test_${part} PRIVATE -O1)
    set_target_properties(test_${part} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    fieldkiln_warnings(test_${part})
    add_test(NAME ${part} COMMAND test_${part})
endfunction()
