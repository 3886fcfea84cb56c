# A project of its own: emcmake cmake -S examples/browser -B out && cmake --build out
cmake_minimum_required(VERSION 3.22)
project(upsweep_browser_example LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_subdirectory(../.. upsweep)

add_executable(frame frame.cpp)
target_link_libraries(frame PRIVATE upsweep::upsweep)
set_target_properties(frame PROPERTIES SUFFIX .html)
