# An engine that has its own WebGPU target, and no exceptions.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
if(NOT MSVC)
  add_compile_options(-fno-exceptions -fno-rtti)
endif()

add_library(engine_webgpu INTERFACE)
target_include_directories(engine_webgpu SYSTEM INTERFACE "$ENV{WEBGPU_INCLUDE_DIR}")
target_link_libraries(engine_webgpu INTERFACE "$ENV{WEBGPU_LIBRARY}")

set(UPSWEEP_WEBGPU_TARGET engine_webgpu)
find_package(upsweep 0.1 REQUIRED)

add_executable(first first.cpp)
target_link_libraries(first PRIVATE upsweep::host)
