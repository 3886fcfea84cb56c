# libFuzzer targets for the parsers. They need Clang, so they are a project of their own, which
# `./dev fuzz` builds and runs.
cmake_minimum_required(VERSION 3.22)
project(upsweep_fuzz LANGUAGES CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

include(../cmake/Core.cmake)
# The parsers need none of the primitives' planners.
get_target_property(sources upsweep_core SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/primitives/[^/]*$")
set_target_properties(upsweep_core PROPERTIES SOURCES "${sources}")

foreach(parser composer npy_header profile user_code)
  add_executable(${parser} ${parser}.cpp)
  target_include_directories(${parser} PRIVATE "${root}/src" "${root}/cli")
  target_link_libraries(${parser} PRIVATE upsweep::core)
endforeach()

find_package(fmt REQUIRED)
target_sources(npy_header PRIVATE "${root}/cli/npy_header.cpp")
target_link_libraries(npy_header PRIVATE fmt::fmt)
