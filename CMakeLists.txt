cmake_minimum_required(VERSION 3.22)
project(upsweep VERSION 0.1.0 DESCRIPTION "GPU parallel primitives for WebGPU" LANGUAGES CXX)

set(UPSWEEP_WEBGPU_TARGET "" CACHE STRING "The target that provides webgpu.h; found if empty")
option(UPSWEEP_BUILD_CLI "Build the upsweep command" ${PROJECT_IS_TOP_LEVEL})
option(UPSWEEP_BUILD_PYTHON "Build the Python package" OFF)
option(UPSWEEP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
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

if(NOT UPSWEEP_WEBGPU_TARGET)
  find_package(WebGPU REQUIRED)
  set(UPSWEEP_WEBGPU_TARGET WebGPU::WebGPU)
endif()

include(cmake/Core.cmake)

# upsweep_library(NAME FOLDER) builds src/FOLDER as upsweep::NAME.
function(upsweep_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  add_library(upsweep_${name} STATIC ${sources})
  add_library(upsweep::${name} ALIAS upsweep_${name})
  target_include_directories(upsweep_${name} PRIVATE src)
  set_target_properties(upsweep_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
endfunction()

upsweep_library(upsweep webgpu)
target_link_libraries(upsweep_upsweep PUBLIC upsweep::core ${UPSWEEP_WEBGPU_TARGET})

upsweep_library(host host)
target_link_libraries(upsweep_host PUBLIC upsweep::upsweep)

if(UPSWEEP_BUILD_CLI)
  add_subdirectory(cli)
endif()

if(UPSWEEP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
