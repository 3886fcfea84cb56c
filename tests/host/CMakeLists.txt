file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(host_tests ${sources})
target_include_directories(host_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(host_tests PRIVATE upsweep::host GTest::gmock_main)
# One process, so that the tests share a device and its compiled kernels.
add_test(NAME host COMMAND host_tests --gtest_brief=1)
