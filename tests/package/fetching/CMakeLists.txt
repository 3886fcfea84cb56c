# A project that has no WebGPU of its own.
cmake_minimum_required(VERSION 3.22)
project(fetching LANGUAGES CXX)

set(UPSWEEP_FETCH_WGPU 27.0.4.0 CACHE STRING "")
include(FetchContent)
FetchContent_Declare(upsweep SOURCE_DIR "${UPSWEEP_SOURCE}")
FetchContent_MakeAvailable(upsweep)

add_executable(first "${upsweep_SOURCE_DIR}/examples/first.cpp")
target_link_libraries(first PRIVATE upsweep::host)

# The core gets the checkout's flags, so that ccache has its objects. The rest compiles quickly.
target_compile_options(upsweep_core PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
foreach(target IN ITEMS upsweep_upsweep upsweep_host first)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
