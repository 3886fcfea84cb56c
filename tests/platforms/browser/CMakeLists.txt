cmake_minimum_required(VERSION 3.22)
project(upsweep_browser_tests LANGUAGES CXX)

add_subdirectory(../../../examples/browser example)

add_executable(late_errors late_errors.cpp)
target_include_directories(late_errors PRIVATE ../../../examples)
target_link_libraries(late_errors PRIVATE upsweep::upsweep)
set_target_properties(late_errors PROPERTIES SUFFIX .html CXX_SCAN_FOR_MODULES OFF)
