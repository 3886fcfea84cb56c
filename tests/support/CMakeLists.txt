add_library(test_support STATIC device.cpp guarded.cpp inputs.cpp)
target_include_directories(test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support PUBLIC upsweep::host upsweep_verify GTest::gtest_main)
