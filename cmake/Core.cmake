# upsweep::core: the planners and the embedded WGSL. It needs no WebGPU.
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS "${root}/shaders/*.wgsl")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/generated/shaders.inc")
add_custom_command(
  OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DSHADER_DIR=${root}/shaders" "-DOUTPUT=${embedded}"
          -P "${root}/cmake/EmbedShaders.cmake"
  DEPENDS ${shaders} "${root}/cmake/EmbedShaders.cmake"
  COMMENT "Embedding WGSL"
  VERBATIM
)

file(GLOB sources CONFIGURE_DEPENDS "${root}/src/core/*.cpp" "${root}/src/primitives/*.cpp"
     "${root}/src/sort/*.cpp" "${root}/src/tuning/*.cpp"
)
add_library(upsweep_core STATIC ${sources} "${embedded}")
add_library(upsweep::core ALIAS upsweep_core)
target_compile_features(upsweep_core PUBLIC cxx_std_20)
target_include_directories(
  upsweep_core
  PUBLIC "$<BUILD_INTERFACE:${root}/include>"
  PRIVATE "${root}/src" "${CMAKE_CURRENT_BINARY_DIR}/generated"
)
set_target_properties(upsweep_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
