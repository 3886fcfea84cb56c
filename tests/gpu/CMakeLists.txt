file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpu_tests ${sources})
target_link_libraries(gpu_tests PRIVATE test_support)

# The best adapter as it is runs every test. Each other cell of the device matrix runs the suites
# named *Matrix, whose kernels depend on the subgroup size or the limits.
# All leave their kernels in a folder, as the fixture `kernels`.
set(kernels "${PROJECT_BINARY_DIR}/kernels")
add_test(NAME forget-kernels COMMAND "${CMAKE_COMMAND}" -E rm -rf "${kernels}")
set_tests_properties(forget-kernels PROPERTIES FIXTURES_SETUP no-kernels)

function(add_gpu_test name filter cost)
  add_test(NAME ${name} COMMAND gpu_tests --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(
    ${name} PROPERTIES ENVIRONMENT "UPSWEEP_TEST_KERNELS=${kernels};${ARGN}" COST ${cost}
                       FIXTURES_REQUIRED no-kernels FIXTURES_SETUP kernels
  )
endfunction()

add_gpu_test(gpu * 1000)

function(add_cell lanes limits)
  set(environment UPSWEEP_TEST_LANES=${lanes} UPSWEEP_TEST_LIMITS=${limits})
  if(lanes GREATER 0 AND lanes LESS_EQUAL 16)
    math(EXPR width "${lanes} * 32")
    list(APPEND environment LP_NATIVE_VECTOR_WIDTH=${width})
  endif()
  add_gpu_test(gpu-${lanes}-lanes-${limits} *Matrix* 100 ${environment})
endfunction()

foreach(lanes 0 4 8 16)
  add_cell(${lanes} default)
  add_cell(${lanes} largest)
endforeach()
add_cell(0 compatibility)
add_cell(64 largest)
add_cell(128 largest)
