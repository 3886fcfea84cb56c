file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpu_tests ${sources})
target_link_libraries(gpu_tests PRIVATE test_support)

# The best adapter as it is runs every test. Each other cell of the device matrix runs the suites
# named *Matrix, whose kernels depend on the subgroup size or the limits.
add_test(NAME gpu COMMAND gpu_tests --gtest_brief=1)
set_tests_properties(gpu PROPERTIES COST 1000)

function(add_cell lanes limits)
  set(environment UPSWEEP_TEST_LANES=${lanes} UPSWEEP_TEST_LIMITS=${limits})
  if(lanes GREATER 0 AND lanes LESS_EQUAL 16)
    math(EXPR width "${lanes} * 32")
    list(APPEND environment LP_NATIVE_VECTOR_WIDTH=${width})
  endif()
  add_test(NAME gpu-${lanes}-lanes-${limits} COMMAND gpu_tests --gtest_brief=1 --gtest_filter=*Matrix*)
  set_tests_properties(gpu-${lanes}-lanes-${limits} PROPERTIES ENVIRONMENT "${environment}" COST 100)
endfunction()

foreach(lanes 0 4 8 16)
  add_cell(${lanes} default)
  add_cell(${lanes} largest)
endforeach()
add_cell(0 compatibility)
add_cell(64 largest)
add_cell(128 largest)
