find_package(Catch2 REQUIRED)

# Catch2's main is slow to compile, so all test programs share one.
add_library(fieldkiln_test_main STATIC ${PROJECT_SOURCE_DIR}/tests/support/main.cpp)
target_link_libraries(fieldkiln_test_main PUBLIC Catch2::Catch2)
target_compile_options(fieldkiln_test_main PRIVATE -O0)
target_include_directories(fieldkiln_test_main PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fieldkiln_test_main PUBLIC FIELDKILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program per part, at build/tests/test_PART. Cases tagged [.long], in files named *_long.cpp, run only
# under `ctest -C long -L long`.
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
    file(GLOB long_tests ${PROJECT_SOURCE_DIR}/tests/${part}/*_long.cpp)
    if(long_tests)
        add_test(NAME ${part}_long COMMAND test_${part} "[.long]" CONFIGURATIONS long)
        set_tests_properties(${part}_long PROPERTIES LABELS long TIMEOUT 3600)
    endif()
endfunction()

# The tests that drive the finished program, and the checks of all kernels. Call it after the last part.
function(fieldkiln_program_tests)
    # The first python3 on the path may be one without the distribution's packages.
    foreach(candidate python3 /usr/bin/python3)
        execute_process(COMMAND ${candidate} -c "import numpy, pytest" RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
        set(python ${candidate})
        if(NOT missing)
            break()
        endif()
    endforeach()
    set(pytest ${CMAKE_COMMAND} -E env FIELDKILN=$<TARGET_FILE:fieldkiln> ${python} -m pytest -q -p no:cacheprovider
               ${PROJECT_SOURCE_DIR}/tests/cli)
    add_test(NAME cli COMMAND ${pytest} -m "not long")
    add_test(NAME cli_long COMMAND ${pytest} -m long CONFIGURATIONS long)
    set_tests_properties(cli_long PROPERTIES LABELS long TIMEOUT 3600)
    add_test(NAME kernels COMMAND ${PROJECT_SOURCE_DIR}/tools/check-kernels ${PROJECT_BINARY_DIR})
endfunction()
