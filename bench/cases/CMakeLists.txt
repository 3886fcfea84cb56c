# The benchmark's cases, inputs and checks. They need no WebGPU, so the command, the WebAssembly
# module and the CUB program all link them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(upsweep_bench STATIC EXCLUDE_FROM_ALL ${sources})
target_compile_features(upsweep_bench PUBLIC cxx_std_20)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(upsweep_bench PUBLIC Threads::Threads)
endif()
target_include_directories(upsweep_bench PUBLIC ../.. ../../include PRIVATE ../../src)
