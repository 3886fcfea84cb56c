if(NOT UPSWEEP_BUILD_CLI)
  return()
endif()

add_executable(verify_tests verify_test.cpp)
target_link_libraries(verify_tests PRIVATE test_support upsweep_cli GTest::gmock)
add_test(NAME verify COMMAND verify_tests --gtest_brief=1)
