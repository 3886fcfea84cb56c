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
if(UPSWEEP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(upsweep GIT_REPOSITORY "${UPSWEEP_GIT_URL}" GIT_TAG "${UPSWEEP_GIT_TAG}")
  FetchContent_MakeAvailable(upsweep)
else()
  find_package(upsweep 0.1 REQUIRED)
endif()

add_executable(first first.cpp)
target_link_libraries(first PRIVATE upsweep::host)
