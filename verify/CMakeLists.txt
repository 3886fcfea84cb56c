# The cases of `upsweep verify` and their oracles. They see only the public headers, so
# they share no code with the planners and need no WebGPU.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(upsweep_verify STATIC EXCLUDE_FROM_ALL ${sources})
target_compile_features(upsweep_verify PUBLIC cxx_std_20)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(upsweep_verify PUBLIC Threads::Threads)
endif()
target_include_directories(upsweep_verify PUBLIC ..)
target_link_libraries(upsweep_verify PUBLIC upsweep::core)
