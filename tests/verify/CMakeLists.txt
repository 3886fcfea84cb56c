find_package(fmt REQUIRED)

add_executable(verify_tests verify_test.cpp "${PROJECT_SOURCE_DIR}/cli/verify/runner.cpp")
target_link_libraries(verify_tests PRIVATE test_support fmt::fmt GTest::gmock)
add_test(NAME verify COMMAND verify_tests --gtest_brief=1)
