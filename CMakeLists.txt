cmake_minimum_required(VERSION 3.22)
project(upsweep VERSION 0.1.0 DESCRIPTION "GPU parallel primitives for WebGPU" LANGUAGES CXX)

set(UPSWEEP_WEBGPU_TARGET "" CACHE STRING "The target that provides webgpu.h; found if empty")
set(UPSWEEP_FETCH_WGPU "" CACHE STRING "A version of wgpu-native to download, such as 27.0.4.0")
option(UPSWEEP_BUILD_CLI "Build the upsweep command" ${PROJECT_IS_TOP_LEVEL})
option(UPSWEEP_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(UPSWEEP_BUILD_PYTHON "Build the Python package" OFF)
option(UPSWEEP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(UPSWEEP_INSTALL "Install the CMake package" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  if(NOT MSVC)
    # Designated initialisers leave fields out on purpose.
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
  endif()
endif()

include(cmake/Core.cmake)
include(cmake/Runtime.cmake)
upsweep_find_webgpu(REQUIRED)
upsweep_add_runtime("${PROJECT_SOURCE_DIR}/src")

if(UPSWEEP_BUILD_TESTS)
  enable_testing()
endif()

if(UPSWEEP_BUILD_CLI OR UPSWEEP_BUILD_TESTS)
  add_subdirectory(verify)
endif()

if(UPSWEEP_BUILD_CLI)
  add_subdirectory(bench/cases)
  add_subdirectory(cli)
endif()

if(UPSWEEP_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(UPSWEEP_BUILD_PYTHON)
  add_subdirectory(bindings/python)
endif()

if(UPSWEEP_INSTALL)
  include(cmake/Install.cmake)
endif()

if(UPSWEEP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
